//! Gridded XYZ.

use super::ascii::UTM_32;
use super::fixture::{Folder, Opened, as_saved, grid, hills};

const VOID: f64 = f64::NAN;
const CLEAN: &str =
    "500000 4982950.4 1.5\n500010 4982950.4 2\n500000 4982930.4 3\n500010 4982930.4 4\n";

fn open(text: impl AsRef<[u8]>) -> Opened {
    Folder::with("a.xyz", text)
        .and("a.prj", UTM_32)
        .open("a.xyz")
}

#[test]
fn posts_may_come_in_any_order_with_any_left_out() {
    // Several pieces of text, and more than one band of rows.
    let size = [2100, 1100];
    let is_given = |x: u32, y: u32| (!(40..=2090).contains(&x) || y % 500 < 3) && x != 7 && y != 9;
    let height = |x, y| {
        if is_given(x, y) {
            f64::from(hills(x, y) % 3000)
        } else {
            VOID
        }
    };
    let mut posts = grid(size, |x, y| (x, y));
    posts.retain(|(x, y)| is_given(*x, *y));
    let orders: [fn(&mut [_]); 4] = [
        |_| {},
        |posts| posts.reverse(),
        |posts| posts.sort(),
        |posts| fastrand::Rng::with_seed(1).shuffle(posts),
    ];
    for order in orders {
        order(&mut posts);
        let line = |&(x, y): &(u32, u32)| {
            format!("{} {}.4 {}\n", 500_000 + x, 4_982_950 - 2 * y, height(x, y))
        };
        let opened = open(posts.iter().map(line).collect::<String>());
        opened.has(&grid(size, height));
        opened.places([45.0, 9.0], [0.0, 0.0]);
        assert_eq!(opened.map().cell_m, [1.0, 2.0]);
    }
}

#[test]
fn a_grid_as_people_save_it_gives_the_same_blob() {
    let clean = open(CLEAN);
    clean.has(&[1.5, 2.0, 3.0, 4.0]);
    let by_name = "\"id\",\"Northing\",\"Easting\",\"Height (m)\"\n\"a, b\",4982950.4,500000,1.5\nb,4982950.4,500010,2\n\
        c,4982930.4,500000,\"3\"\nd,4982930.4,500010,4";
    let typed = [
        format!("X Y Z\n{CLEAN}\nX Y Z\n{CLEAN}"),
        format!("Survey 12, 2021\n# x (m) y (m) z (m)\n\n{CLEAN}\x1a"),
        CLEAN.replace(' ', ", "),
        CLEAN.replace(' ', "\t  ").replace('.', ","),
        CLEAN
            .replace(' ', ";")
            .replace('.', ",")
            .replace('\n', ";\n"),
        by_name.into(),
    ];
    for text in typed.map(Vec::from).into_iter().chain(as_saved(CLEAN)) {
        let folder = Folder::with("a.csv", &text).and("a.prj", UTM_32);
        assert!(
            folder.open(".").blob() == clean.blob(),
            "{}",
            String::from_utf8_lossy(&text)
        );
    }
    for (name, unit_m) in [
        ("z_ft", 0.3048),
        ("Z (ftUS)", 0.304_800_6),
        ("Z (ftMSL)", 0.3048),
        ("Z (pieds)", 0.3048),
        ("Z (Fuß)", 0.3048),
        ("z_yd", 0.9144),
        ("h [dm]", 0.1),
        ("z_50cm", 1.0),
    ] {
        open(format!("x y {name}\n{CLEAN}")).has(&[1.5, 2.0, 3.0, 4.0].map(|z| z * unit_m));
    }
}

#[test]
fn degrees_may_be_rounded() {
    let line = |x, y| {
        format!(
            "{:.6} {:.6} {}\n",
            9.0 + f64::from(x) / 3600.0,
            45.0 - f64::from(y) / 3600.0,
            hills(x, y)
        )
    };
    let opened = Folder::with("a.xyz", grid([900, 3], line).concat()).open("a.xyz");
    opened.has(&grid([900, 3], hills));
    opened.places([45.0, 9.0 + 899.0 / 3600.0], [899.0, 0.0]);
}

#[test]
fn what_is_not_a_grid_is_refused() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut cloud = |side: u32| {
        (0..2000)
            .map(|_| format!("{} {} 5\n", rng.u32(..side), rng.u32(..side)))
            .collect::<String>()
    };
    for (text, words) in [
        (cloud(500), "gdal_grid"),
        (cloud(1_000_000), "gdal_grid"),
        (format!("{CLEAN}500003.7 4982950.4 9"), "gdal_grid"),
        (format!("{CLEAN}500000 4982950.4 9"), "given twice"),
        (format!("{CLEAN}\n500020 4982950.4 ten"), "line 6: \"ten\""),
        (format!("{CLEAN}#REF! 4982950.4 9"), "line 5: \"#REF!\""),
        (format!("x y z\n{CLEAN}500020 4982950.4"), "line 6"),
        (CLEAN.replace([' ', '.'], ","), "name the columns"),
        ("0 0 1,250\n5 0 2\n0 5 3".into(), "decimals or thousands"),
        ("x;y;z\n5 000;7 000;3\n1;2;3".into(), "line 2"),
        ("<html>Log in".into(), "failed download"),
    ] {
        Folder::with("a.xyz", text).refuses("a.xyz", &["a.xyz", words]);
    }
}
