//! The built-in sample.

use tussock_tools::{Heightmap, sample};

#[test]
fn it_is_the_jacksboro_grid_in_its_place() {
    let sample = sample::heightmap();
    let (map, posts) = (&sample.description().map, sample.posts());
    assert_eq!(map.datum, tussock::geo::VerticalDatum::Geoid);
    assert_eq!([map.width, map.height], [403, 344]);
    assert_eq!(
        [posts[0], posts[100 * 403 + 200], posts[403 * 344 - 1]],
        [483, 522, 272]
    );
    assert_eq!(
        posts.iter().map(|post| map.height_m(*post)).sum::<f64>(),
        73_617_913.0
    );
    let [x, y] = map.position_latlon(36.7325, -84.413333).posts().unwrap();
    assert!(x.abs() < 0.01 && y.abs() < 0.01);
}
