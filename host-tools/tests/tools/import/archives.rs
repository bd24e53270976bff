//! Heightmaps and their companions in `.zip`, `.tar` and `.gz`.

use super::ascii::UTM_32;
use super::fixture::{Folder, grid, gzip, hills, little, zip};
use super::formats::{FORMATS, SIZE, with_ground};
use super::hgt::tile;
use super::tiff_writer::{I16, Tiff};

const GRID: &[u8] = b"ncols 2 nrows 2 xllcenter 500000 yllcenter 4982940.4 cellsize 10 1 2 3 4";

fn tar(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    let mut header = tar::Header::new_gnu();
    for (name, bytes) in entries {
        header.set_size(bytes.len() as u64);
        tar.append_data(&mut header, name, *bytes).unwrap();
    }
    tar.into_inner().unwrap()
}

#[test]
#[ignore = "needs GDAL: tests/run runs it"]
fn every_format_opens_with_its_companions_in_an_archive_or_a_folder_of_them() {
    for (name, options) in FORMATS {
        let folder = with_ground();
        folder.write("loose/.keep", "");
        folder.gdal(&format!("{options} ground.tif loose/{name}"));
        let files: Vec<_> = std::fs::read_dir(folder.path("loose"))
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .map(|name| (folder.read(&format!("loose/{name}")), name))
            .collect();
        let deep: Vec<_> = files
            .iter()
            .map(|(bytes, name)| (format!("DTM\\1m/{}", name.to_uppercase()), &bytes[..]))
            .collect();
        let mut entries: Vec<_> = deep.iter().map(|(name, bytes)| (&**name, *bytes)).collect();
        entries.extend([
            ("README.txt", &b"Heights of 2021"[..]),
            ("preview.png", b"junk"),
        ]);
        folder.write("zips/a.zip", zip(&entries));
        folder.write("zips/licence.zip", zip(&[("terms.pdf", b"%PDF")]));
        folder.write("nested.zip", zip(&[("inner.zip", &zip(&entries))]));
        folder.write("a.tar", tar(&entries));
        folder.write("tars/a.tar.gz", gzip(&tar(&entries)));
        for (bytes, name) in &files {
            let (first, second) = bytes.split_at(bytes.len() / 3);
            folder.write(
                &format!("gzips/{name}.gz"),
                [gzip(first), gzip(second)].concat(),
            );
        }
        let open = |input: &str| folder.open(&format!("{input} --metres-per-unit 1"));
        let loose = open(&format!("loose/{name}"));
        assert_eq!(loose.size(), SIZE);
        for input in [
            "zips/a.zip",
            "zips",
            "nested.zip",
            "a.tar",
            "tars",
            "gzips",
            &format!("gzips/{name}.gz"),
        ] {
            assert!(open(input).blob() == loose.blob(), "{name} in {input}");
        }
    }
}

#[test]
fn companions_beside_an_archive_are_obeyed_unless_a_loose_file_owns_them() {
    let tiff = Tiff::new([2, 2], I16, &[1, 2, 3, 4]).bytes();
    let scale =
        "<PAMDataset><PAMRasterBand band=\"1\"><Scale>10</Scale></PAMRasterBand></PAMDataset>";
    let folder = Folder::with("a.zip", zip(&[("b.tif", &tiff)])).and("b.tif.aux.xml", scale);
    folder.open("a.zip").has(&[10.0, 20.0, 30.0, 40.0]);
    folder.write("b.tif", &tiff);
    folder.open("a.zip").has(&[1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn a_gzip_of_several_members_is_one_tile() {
    let tile = tile(hills);
    let members: Vec<_> = tile.chunks(32).flat_map(gzip).chain(gzip(&[])).collect();
    Folder::with("N42E001.hgt.gz", members)
        .open(".")
        .has(&grid([11; 2], hills));
}

#[test]
fn a_tar_gives_all_its_tiles_or_is_refused() {
    let tile = tile(hills);
    let long = format!("{}/N42E001.hgt", "folder".repeat(30));
    let whole = tar(&[("README", b"Tiles"), (&long, &tile)]);
    Folder::with("a.tgz", gzip(&whole))
        .open(".")
        .has(&grid([11; 2], hills));
    for length in [600, 1024, whole.len() - 1024] {
        Folder::with("a.tar", &whole[..length]).refuses("a.tar", &["cut short"]);
    }

    let (mut linked, mut link) = (tar::Builder::new(Vec::new()), tar::Header::new_gnu());
    link.set_entry_type(tar::EntryType::Symlink);
    link.set_size(0);
    linked
        .append_link(&mut link, "N42E002.hgt", "elsewhere")
        .unwrap();
    let linked = [&whole[..whole.len() - 1024], &linked.into_inner().unwrap()].concat();
    Folder::with("a.tar", linked).refuses("a.tar", &["N42E002.hgt", "a link"]);
}

#[test]
fn companions_may_lie_beside_the_archive() {
    let folder = Folder::with("a.asc.gz", gzip(GRID))
        .and("a.zip", zip(&[("inside.txt", GRID)]))
        .and("a.prj", UTM_32);
    for name in ["a.asc.gz", "a.zip"] {
        let opened = folder.open(name);
        opened.places([45.0, 9.0], [0.0, 0.0]);
        assert_eq!(opened.0.files.len(), 2);
        assert!(opened.0.files.contains(&folder.path(name)));
    }
}

#[test]
fn a_sidecar_in_a_zip_finds_its_classes() {
    let json = br#"{"size": 2, "cell_m": 1, "metres_per_unit": 1, "rasters": [{"kind": "ground_class", "file": "more/c.raw"}]}"#;
    let entries = [
        ("x/a.r16", &little(&[1, 2, 3, 4])[..]),
        ("x/a.json", json),
        ("x/more/c.raw", &[5, 6, 7, 8]),
    ];
    let opened = Folder::with("a.zip", zip(&entries)).open("a.zip");
    opened.has(&[1, 2, 3, 4]);
    assert_eq!(opened.classes(), [5, 6, 7, 8]);
}

#[test]
fn the_counts_that_come_with_heights_are_passed_over() {
    let [heights, counts] = [700, 9].map(|sample| Tiff::new([2, 2], I16, &[sample; 4]).bytes());
    let archive = zip(&[("N42E001_dem.tif", &heights), ("N42E001_num.tif", &counts)]);
    let opened = Folder::with("a.zip", archive).open("a.zip");
    opened.has(&[700; 4]);
    opened.notes("N42E001_num.tif");
}

#[test]
fn an_archive_past_the_limits_is_refused_before_it_is_expanded() {
    let mut large = zip(&[("a.asc", GRID)]);
    let directory = large
        .windows(4)
        .position(|bytes| bytes == b"PK\x01\x02")
        .unwrap();
    large[directory + 24..][..4].copy_from_slice(&(3u32 << 30).to_le_bytes());
    Folder::with("a.zip", large).refuses("a.zip", &["a.zip", "1 GiB", "unpack"]);

    let deep = (0..4).fold(zip(&[("a.asc", GRID)]), |inner, _| {
        zip(&[("a.zip", &inner)])
    });
    Folder::with("a.zip", deep).refuses("a.zip", &["nested"]);
}

#[test]
fn a_gzip_is_refused_when_it_reaches_the_limit() {
    let blank = gzip(&vec![b' '; 1 << 22]);
    let endless = [gzip(GRID), blank.repeat(300)].concat();
    Folder::with("a.asc.gz", endless).refuses("a.asc.gz", &["a.asc.gz", "1 GiB"]);
}

#[test]
fn a_damaged_gzip_is_refused() {
    let mut whole = gzip(GRID);
    Folder::with("a.asc.gz", &whole[..whole.len() - 12]).refuses("a.asc.gz", &["cut short"]);
    *whole.iter_mut().nth_back(5).unwrap() ^= 1;
    Folder::with("a.asc.gz", whole).refuses("a.asc.gz", &["damaged"]);
}
