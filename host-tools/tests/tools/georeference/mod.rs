//! Grids placed by the packer, as the kernel then sees them.

mod definitions;
mod projected;

use tussock::Map;
use tussock_tools::georeference::{PostGrid, place};

struct Case {
    name: &'static str,
    crs: &'static str,
    grid: PostGrid,
    /// What `gdaltransform` of GDAL 3.6 gives for post (0, 0), and a third of the way along the
    /// last row.
    gdal: [[f64; 2]; 2],
}

#[rustfmt::skip]
const CASES: [Case; 12] = [
    Case { name: "utm lidar tile", crs: "EPSG:25832", grid: grid([356000.5, 5699999.5], 1.0, 1000, 1000),
        gdal: [[51.43287207, 6.9284017], [51.4239796, 6.93359407]] },
    Case { name: "whole utm zone", crs: "EPSG:32632", grid: grid([200000.0, 5800000.0], 10.0, 60000, 90000),
        gdal: [[52.26836508, 4.60262095], [44.24646092, 7.74752104]] },
    Case { name: "utm over the antimeridian", crs: "EPSG:32760", grid: grid([700000.0, 8200000.0], 30.0, 8000, 5000),
        gdal: [[-16.27255669, 178.87158218], [-17.61885378, 179.63836981]] },
    Case { name: "british grid with its datum shift", crs: "EPSG:27700", grid: grid([320000.0, 500000.0], 1.0, 5000, 5000),
        gdal: [[54.38917249, -3.2334705], [54.34451533, -3.20650353]] },
    Case { name: "swiss grid", crs: "EPSG:2056", grid: grid([2550000.0, 1230000.0], 2.0, 80000, 40000),
        gdal: [[47.21903178, 6.77851926], [46.50132114, 7.48204623]] },
    Case { name: "state plane in feet", crs: "EPSG:2263", grid: grid([980000.0, 220000.0], 3.0, 10000, 10000),
        gdal: [[40.77052448, -74.01534365], [40.68818921, -73.97927018]] },
    Case { name: "degrees on an old datum", crs: "EPSG:4230", grid: grid([-4.0, 41.0], 0.001, 1001, 1001),
        gdal: [[40.99883376, -4.00131827], [39.99880835, -3.66830089]] },
    Case { name: "web mercator", crs: "EPSG:3857", grid: grid([-12500000.0, 4350000.0], 10.0, 3000, 3000),
        gdal: [[36.35804273, -112.28941051], [36.14078135, -112.19957899]] },
    Case { name: "whole world in web mercator", crs: "EPSG:3857", grid: grid([-20037000.0, 20037000.0], 1000.0, 40075, 40075),
        gdal: [[85.05073483, -179.99543348], [-85.05073483, -59.99847783]] },
    Case { name: "antarctica", crs: "EPSG:3031", grid: grid([-2700000.0, 2300000.0], 100.0, 54001, 46001),
        gdal: [[-58.1679823, -49.57392126], [-67.54878334, -158.62937773]] },
    Case { name: "lidar at the north pole", crs: "EPSG:3413", grid: grid([-1000.0, 1500.0], 2.0, 1501, 1501),
        gdal: [[89.98335807, 168.69006753], [89.98615308, -45.0]] },
    Case { name: "equal area europe", crs: "EPSG:3035", grid: grid([3000000.0, 3000000.0], 25.0, 40000, 40000),
        gdal: [[48.63985321, -8.12764361], [40.41313115, -1.63108818]] },
];

const fn grid(first_post: [f64; 2], spacing: f64, width: u32, height: u32) -> PostGrid {
    PostGrid {
        first_post,
        spacing: [spacing; 2],
        width,
        height,
    }
}

fn placed(crs: &str, grid: &PostGrid) -> Map {
    let placement = place(crs, grid).unwrap();
    let mut map = Map::new(grid.width, grid.height, 1.0);
    map.cell_m = placement.cell_m;
    map.georeference = Some(placement.georeference);
    map
}

/// The larger of the differences in column and in row between a place and a post.
fn cells_from(map: &Map, [latitude, longitude]: [f64; 2], post: [u32; 2]) -> f64 {
    let [x, y] = map.position_latlon(latitude, longitude).posts().unwrap();
    (x - f64::from(post[0]))
        .abs()
        .max((y - f64::from(post[1])).abs())
}
