//! Packs sections: squares of four blocks, whose records lie together in the blob.

use std::sync::mpsc;
use std::thread;

use anyhow::Result;
use tussock::{Area, TileKey};

use super::block::Block;
use super::records::Records;
use super::source::{Source, Window};
use super::tile;
use super::tree::Node;

/// Each thread takes about 5 MB, and more than this would only wait for the disk.
const MAX_THREADS: usize = 8;
/// Reading neighbours together saves system calls, of which a file takes one a row.
const MAX_READ_TOGETHER: u16 = 4;

/// Packs sections in parallel. It hands `take` each one's node and the records of all its
/// descendants, in the order of `keys`.
pub fn pack_all(
    source: &Source,
    keys: &[TileKey],
    mut take: impl FnMut(TileKey, Node, Records) -> Result<()>,
) -> Result<()> {
    let threads = rayon::current_num_threads().min(MAX_THREADS);
    let together = (keys.len() / (4 * threads)).clamp(1, MAX_READ_TOGETHER.into()) as u16;
    let rows: Vec<_> = keys
        .chunk_by(|a, b| a.y == b.y && a.x + 1 == b.x && b.x % together != 0)
        .collect();
    thread::scope(|scope| {
        let spawn = |first: usize| {
            let (sender, receiver) = mpsc::sync_channel(1);
            let own_rows = rows.iter().skip(first).step_by(threads);
            scope.spawn(move || {
                let (mut window, mut block) = (Window::default(), Block::new(source));
                let mut packed = own_rows.map(|row| pack_row(source, row, &mut window, &mut block));
                packed.try_for_each(|sections| sender.send(sections)).ok();
            });
            receiver
        };
        let receivers: Vec<_> = (0..threads).map(spawn).collect();
        for (row, receiver) in rows.iter().zip(receivers.iter().cycle()) {
            for (&key, (node, records)) in row.iter().zip(receiver.recv()??) {
                take(key, node, records)?;
            }
        }
        Ok(())
    })
}

fn pack_row(
    source: &Source,
    row: &[TileKey],
    window: &mut Window,
    block: &mut Block,
) -> Result<Vec<(Node, Records)>> {
    let [first, last] = [row[0], row[row.len() - 1]].map(|key| key.area(source.map.tile_size));
    source.read(
        Area {
            left: first.left,
            ..last
        },
        window,
    )?;
    row.iter()
        .map(|&key| pack(source, key, window, block))
        .collect()
}

fn pack(
    source: &Source,
    key: TileKey,
    window: &Window,
    block: &mut Block,
) -> Result<(Node, Records)> {
    let mut records = Records::default();
    let mut nodes = [const { None }; 4];
    let tiles = tile::children(source, key, |child| {
        let tile = block.pack(child, window, &mut records)?;
        nodes[child.quadrant()] = Some(if tile.contents.ends_branch() {
            Node::Featureless(tile.contents)
        } else {
            Node::Block(Box::new(block.summary(&tile)))
        });
        Ok(tile)
    })?;
    let mut node = Node::join(nodes);
    if let Node::Split(split) = &mut node {
        split.placed = Some(records.place(&tiles)?);
    }
    Ok((node, records))
}
