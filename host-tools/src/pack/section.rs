//! Packs a section: four blocks, whose records lie together in the blob.

use anyhow::Result;
use tussock::TileKey;

use super::block::Block;
use super::records::Records;
use super::source::Source;
use super::tile;
use super::tree::Node;

/// The node for `key`, and the records of all its descendants.
pub fn pack(source: &Source, block: &mut Block, key: TileKey) -> Result<(Node, Records)> {
    let mut records = Records::default();
    let mut nodes = [const { None }; 4];
    let tiles = tile::children(source, key, |child| {
        let tile = block.pack(child, &mut records)?;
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
