use std::convert::Infallible;
use std::hint::black_box;

use tussock::blob::{HEADER_BYTES, HEADER_OFFSETS, Header, Record, Shape, checksum, seal};
use tussock::mesh::{Mesh, Origin};
use tussock::storage::{Device, Reader};
use tussock::{Budget, Climb, Config, Earth, Point, Pool, Position, Ray, Terrain, View};
use tussock_tools::blob::BlobFile;

use crate::check_cover;

const SLOTS: usize = 8;
const MAX_RECORDS: usize = 64;

/// Streams, questions, meshes and verifies a blob whose checksums have been made good.
pub fn read(bytes: &[u8]) {
    let mut blob = bytes.to_vec();
    reseal(&mut blob);
    let (mut pool, mut classes) = (
        Box::new(Pool::<129, SLOTS>::new()),
        vec![0; Pool::<129, SLOTS>::CLASS_BYTES],
    );
    let mut terrain = Terrain::new(&mut pool, Config::new());
    terrain.use_classes(&mut classes).unwrap();
    if terrain.open(&mut &blob[..]).is_err() {
        return;
    }
    let map = terrain.map().unwrap().clone();
    let corners = [
        Position::from_posts(0.3, 0.6),
        Position::at_post(map.width - 1, map.height - 1),
    ];
    for position in corners {
        for _ in 0..3 {
            terrain.update(&[View::at(position)
                .with_altitude_m(5800.0)
                .with_velocity([40.0, -9.0])]);
            let _ = terrain.load(&mut &blob[..], Budget::tiles(8));
        }
        check_cover(&map, terrain.finest_patches());
        question(&terrain, position);
        black_box(
            map.latlon(position)
                .map(|[lat, lon]| map.position_latlon(lat, lon)),
        );
    }
    if let Ok(file) = BlobFile::from_vec(blob) {
        black_box(file.verify());
    }
}

fn question(terrain: &Terrain<'_>, position: Position) {
    let [x, y] = position.posts().unwrap();
    let near = Position::from_posts((x - 30.5).abs(), (y - 20.25).abs());
    let [from, to] = [position, near].map(|position| Point::new(position, 900.0));
    black_box((
        terrain.height_at(position),
        terrain.slope_at(position),
        terrain.class_at(position),
    ));
    black_box((
        terrain.sight(from, to, Earth::with_refraction(0.13)),
        terrain.highest_in(position, near),
    ));
    black_box(terrain.cast(
        Ray::new(from, [1.0, 0.7, -0.1], 3000.0),
        Earth::with_refraction(0.0),
    ));
    black_box(terrain.clearance(Climb::new(from, 135.0, 2000.0, 0.05).with_half_width_m(20.0)));
    let Some(origin) = Origin::new(terrain.map().unwrap(), position, 0.0) else {
        return;
    };
    let (mut positions, mut triangles) = (
        [[0.0f32; 3]; Mesh::max_vertices(8)],
        [[0; 3]; Mesh::max_triangles(8)],
    );
    for piece in terrain
        .finest_patches()
        .take(4)
        .flat_map(|patch| patch.mesh().pieces(8).take(2))
    {
        let vertices = piece.positions(&origin, &mut positions).unwrap().len();
        assert!(
            piece
                .triangles(&mut triangles)
                .unwrap()
                .as_flattened()
                .iter()
                .all(|&index| usize::from(index) < vertices)
        );
    }
}

/// Makes good the checks of the headers and of the records that they lead to.
fn reseal(blob: &mut [u8]) -> Option<()> {
    for offset in HEADER_OFFSETS {
        let (body, check) = blob
            .get_mut(offset as usize..)?
            .get_mut(..HEADER_BYTES)?
            .split_last_chunk_mut()?;
        *check = checksum(body).to_le_bytes();
    }
    let header = Header::parse(blob).ok()?;
    let mut waiting = vec![(header.map.root(), header.root)];
    for _ in 0..MAX_RECORDS {
        let (key, extent) = waiting.pop()?;
        let bytes = blob
            .get_mut(extent.offset as usize..)
            .and_then(|rest| rest.get_mut(..extent.len as usize))
            .unwrap_or_default();
        if let Some((check, body)) = bytes.split_first_chunk_mut() {
            *check = (checksum(body) ^ seal(header.id, key)).to_le_bytes();
        }
        if let Ok(Record {
            shape: Shape::Branch(branch),
            ..
        }) = Record::parse(bytes, seal(header.id, key))
        {
            waiting.extend((0..4).map(|quadrant| {
                (
                    key.child(quadrant),
                    branch.children.extent(extent.offset, quadrant),
                )
            }));
        }
    }
    Some(())
}

/// A card that is zeros but for some sectors, each given as its number in two bytes and its 512.
struct SparseCard<'a>(&'a [[u8; 514]]);

impl Device for SparseCard<'_> {
    type Error = Infallible;
    const UNIT_BYTES: usize = 512;

    fn read_at(&mut self, address: u64, bytes: &mut [u8]) -> Result<usize, Infallible> {
        for (number, out) in (address / 512..).zip(bytes.chunks_mut(512)) {
            let given = self
                .0
                .iter()
                .find(|sector| u64::from(u16::from_le_bytes([sector[0], sector[1]])) == number);
            out.copy_from_slice(given.map_or(&[0; 512], |sector| &sector[2..]));
        }
        Ok(bytes.len())
    }
}

/// Opens a file on a FAT card.
pub fn read_from_fat(bytes: &[u8]) {
    let (mut pool, mut buffer) = (Pool::<33, 3>::new(), [0; 2048]);
    let mut reader =
        Reader::new(SparseCard(bytes.as_chunks().0), &mut buffer).in_file("maps/A long name.tsk");
    let _ = black_box(Terrain::new(&mut pool, Config::new()).open(&mut reader));
}
