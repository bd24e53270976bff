//! The quadtree from the root down to the blocks, with one node for any empty or flat expanse.

use std::collections::HashMap;
use std::io::{Read, Seek, Write};

use anyhow::Result;
use tussock::TileKey;

use super::block::{Block, Summary};
use super::contents::Contents;
use super::records::Records;
use super::section;
use super::source::{Source, Window};
use super::tile::{self, Placed, Tile};
use super::writer::Writer;

pub enum Node {
    /// Void or flat.
    Featureless(Contents),
    Block(Box<Summary>),
    Split(Box<Split>),
}

pub struct Split {
    pub contents: Contents,
    pub children: [Option<Node>; 4],
    /// Where the children's records are, if they are blocks and so written already.
    pub placed: Option<Placed>,
}

/// What is left to write once the sections are.
pub enum Top {
    /// The root of a map that fits in one block.
    Tile(Tile),
    Tree(Node),
}

impl Node {
    pub fn contents(&self) -> Contents {
        match self {
            Self::Featureless(contents) => *contents,
            Self::Block(summary) => summary.contents,
            Self::Split(split) => split.contents,
        }
    }

    pub fn join(children: [Option<Self>; 4]) -> Self {
        let contents = Contents::merge(
            children
                .each_ref()
                .map(|node| node.as_ref().map(Self::contents)),
        );
        if contents.ends_branch() {
            return Self::Featureless(contents);
        }
        Self::Split(Box::new(Split {
            contents,
            children,
            placed: None,
        }))
    }
}

impl Split {
    /// Its children on the map, given its own key.
    pub fn children(&self, key: TileKey) -> impl Iterator<Item = (TileKey, &Node)> {
        let nodes = self.children.iter().enumerate();
        nodes.filter_map(move |(quadrant, node)| Some((key.child(quadrant), node.as_ref()?)))
    }
}

/// Writes every record below the mirrored levels.
pub fn pack_sections(
    source: &Source,
    writer: &mut Writer<impl Read + Write + Seek>,
    progress: &dyn Fn(f64),
) -> Result<Top> {
    let root = source.map.root();
    if root.level <= source.block_level() {
        let (mut window, mut records) = (Window::default(), Records::default());
        source.read(source.map.area(), &mut window)?;
        let mut tile = Block::new(source).pack(root, &window, &mut records)?;
        tile.move_children(writer.append_section(records)?);
        return Ok(Top::Tile(tile));
    }
    let (mut nodes, mut sections) = (HashMap::new(), Vec::new());
    survey(source, root, &mut nodes, &mut sections);
    sections.sort_by_key(|key| (key.y, key.x));
    let mut done = 0.0;
    section::pack_all(source, &sections, |key, mut node, records| {
        if let Node::Split(split) = &mut node
            && let Some(placed) = &mut split.placed
        {
            placed.offset += writer.append_section(records)?;
        }
        nodes.insert(key, node);
        done += 1.0;
        progress(done / sections.len() as f64);
        Ok(())
    })?;
    assemble(source, root, &mut nodes).map(Top::Tree)
}

/// Sorts the ground under `key` into nodes that need no reading, and sections that do.
fn survey(
    source: &Source,
    key: TileKey,
    nodes: &mut HashMap<TileKey, Node>,
    sections: &mut Vec<TileKey>,
) {
    if let Some(post) = source.uniform(key.area(source.map.tile_size)) {
        nodes.insert(key, Node::Featureless(source.level_ground(post)));
    } else if key.level.0 == source.block_level().0 + 1 {
        sections.push(key);
    } else {
        let children = (0..4).map(|quadrant| key.child(quadrant));
        for child in children.filter(|&child| source.map.has_tile(child)) {
            survey(source, child, nodes, sections);
        }
    }
}

fn assemble(source: &Source, key: TileKey, nodes: &mut HashMap<TileKey, Node>) -> Result<Node> {
    match nodes.remove(&key) {
        Some(node) => Ok(node),
        None => tile::children(source, key, |child| assemble(source, child, nodes)).map(Node::join),
    }
}
