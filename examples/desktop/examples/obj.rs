//! Writes one frame's mesh of the sample map as OBJ: `cargo run --example obj > frame.obj`.

use std::io::{BufWriter, Write, stdout};

use anyhow::Context;
use tussock::mesh::{Mesh, Origin};
use tussock::{Budget, Config, Pool, Position, Terrain, View};
use tussock_tools::{pack, sample};

fn main() -> anyhow::Result<()> {
    let blob = pack::to_vec(&sample::heightmap(), &pack::Options::default())?;
    let mut pool = Pool::<33, 48>::new();
    let mut terrain = Terrain::new(&mut pool, Config::new());
    let view = View::at(Position::at_post(200, 170));
    terrain.open(&mut &blob[..])?;
    terrain.update(&[view]);
    terrain.load(&mut &blob[..], Budget::UNLIMITED)?;

    let origin = terrain
        .map()
        .and_then(|map| Origin::new(map, view.position, 0.0));
    let origin = origin.context("the view is nowhere")?;
    let mut vertices = [[0.0; 3]; Mesh::max_vertices(32)];
    let mut triangles = [[0; 3]; Mesh::max_triangles(32)];
    // OBJ counts vertices from 1, through the whole file.
    let (mut out, mut first) = (BufWriter::new(stdout().lock()), 1);
    for patch in terrain.patches(view.id) {
        let (mesh, key) = (patch.mesh(), patch.key());
        writeln!(out, "g level{}_{}_{}", key.level.0, key.x, key.y)?;
        for [x, up, y] in mesh.positions(&origin, &mut vertices)? {
            writeln!(out, "v {x} {up} {y}")?;
        }
        for [x, up, y] in mesh.normals(&mut vertices)? {
            writeln!(out, "vn {x:.4} {up:.4} {y:.4}")?;
        }
        for corners in mesh.triangles(&mut triangles)? {
            let [a, b, c] = corners.map(|index| first + usize::from(index));
            writeln!(out, "f {a}//{a} {b}//{b} {c}//{c}")?;
        }
        first += mesh.vertex_count();
    }
    Ok(out.flush()?)
}
