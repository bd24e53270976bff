//! Under random views and budgets, the mesh is the surface that queries answer from, with no gap.

use tussock::mesh::Mesh;
use tussock::{Height, Position, ViewId};

use crate::model::{Built, check_seams, filled, indices, random_frames, upward_cells};

#[test]
fn the_mesh_is_the_surface_that_queries_answer_from() {
    let (mut parts_of_cells, mut voids) = (0, 0);
    // In the last four, the map's edge cuts a leaf's cell that has a void corner.
    random_frames((0..60).chain([1891, 1911, 1976, 2266]), |terrain, rng| {
        let map = terrain.map().unwrap();
        for patch in terrain.finest_patches() {
            let (built, area) = (Built::new(map, &patch.mesh(), 0.0), patch.area());
            let (across, down) = (area.right - area.left, area.bottom - area.top);
            parts_of_cells += usize::from(across < 1 << patch.tile().key().level.0);
            assert!(
                built
                    .ground
                    .iter()
                    .all(|triangle| upward_cells(triangle) > 0.0)
            );
            let cells: f64 = built.ground.iter().map(upward_cells).sum();
            assert!(cells == f64::from(across * down) || map.void_post.is_some());
            for _ in 0..8 {
                // Mostly near the far sides, where the map's edge cuts the cells.
                let mut back = |last: u32, span: u32| {
                    f64::from(last) - (0.001 + rng.f64().powi(3) * 0.998) * f64::from(span)
                };
                let position =
                    Position::from_posts(back(area.right, across), back(area.bottom, down));
                let place @ [x, y] = position.posts().unwrap();
                if x.fract() == 0.0 || y.fract() == 0.0 || x.fract() == y.fract() {
                    continue;
                }
                match (terrain.height_at(position), built.height_m(place)) {
                    (Height::Void, None) => voids += 1,
                    (Height::Known(ground) | Height::Doubtful(ground), Some(mesh_m)) => {
                        let apart_m = (ground.precise_height_m(map) - mesh_m).abs();
                        // Queries round the position to 2⁻¹⁶ of a coarse cell.
                        let level = patch.tile().key().level.0;
                        let allowed_m = map.step_m * if level == 0 { 0.02 } else { 1.0 };
                        assert!(apart_m < allowed_m, "{apart_m} m at {place:?} on {patch:?}");
                    }
                    (answer, mesh_m) => {
                        panic!("{answer:?} and {mesh_m:?} at {place:?} on {patch:?}")
                    }
                }
            }
        }
    });
    assert!(
        parts_of_cells > 20 && voids > 20,
        "{parts_of_cells}, {voids}"
    );
}

#[test]
fn no_seam_has_a_gap_however_each_patch_is_morphed() {
    let mut steps = 0;
    random_frames(100..160, |terrain, rng| {
        let (map, is_morphed) = (terrain.map().unwrap(), rng.bool());
        let built = |patch: tussock::Patch<'_>| {
            Built::new(map, &patch.mesh(), (is_morphed && rng.bool()).into())
        };
        let meshes: Vec<_> = terrain.patches(ViewId(0)).map(built).collect();
        steps += check_seams(&meshes, rng);
    });
    assert!(steps > 1000, "{steps}");
}

#[test]
fn pieces_make_the_same_triangles_within_the_stated_sizes() {
    random_frames(200..230, |terrain, rng| {
        let map = terrain.map().unwrap();
        let patches: Vec<_> = terrain.patches(ViewId(0)).collect();
        for patch in [rng.choice(&patches).unwrap(), patches.last().unwrap()] {
            let cells = rng.choice([0, 1, 2, 4, 7, 8, 16, 128, usize::MAX]).unwrap();
            let sorted = |meshes: &mut dyn Iterator<Item = Mesh<'_>>| {
                let built = meshes.map(|mesh| Built::new(map, &mesh, 0.0));
                let mut all: Vec<_> = built
                    .flat_map(|built| [built.ground, built.walls].concat())
                    .collect();
                all.sort_by(|a, b| a.partial_cmp(b).unwrap());
                all
            };
            let mesh = patch.mesh();
            assert!(
                sorted(&mut mesh.pieces(cells)) == sorted(&mut [mesh].into_iter()),
                "{patch:?} in {cells}"
            );
            for piece in mesh.pieces(cells) {
                assert!(piece.vertex_count() <= Mesh::max_vertices(cells));
                assert!(indices(&piece).len() <= Mesh::max_triangles(cells));
                piece
                    .strip(&mut vec![0; Mesh::max_strip_len(cells)])
                    .unwrap();
            }
        }
    });
}

#[test]
fn a_strip_holds_the_triangles_of_the_list() {
    random_frames(300..330, |terrain, _| {
        for mesh in terrain.patches(ViewId(0)).map(|patch| patch.mesh()) {
            let len = Mesh::max_strip_len(terrain.map().unwrap().tile_size.cells());
            let strip = filled(len, |out| mesh.strip(out).unwrap().len());
            let unrolled: Vec<_> = strip
                .array_windows()
                .enumerate()
                .map(|(nth, &[a, b, c])| if nth % 2 == 0 { [a, b, c] } else { [b, a, c] })
                .filter(|[a, b, c]| a != b && b != c && a != c)
                .collect();
            assert!(unrolled == indices(&mesh), "{mesh:?}");
        }
    });
}
