//! What lies under a tile, in a form that merges from children to parent.

use tussock::TileSize;
use tussock::blob::VoidBlocks;

use crate::heightmap::range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contents {
    /// The lowest and highest post that is not void.
    pub range: Option<[u16; 2]>,
    /// The class of every post, if they have only one.
    pub class: Option<u8>,
    /// 8×8 blocks, a byte a row: those with a void, and those with ground.
    voids: u64,
    ground: u64,
}

impl Contents {
    /// Level ground, or with `None` one void.
    pub fn uniform(post: Option<u16>, class: Option<u8>) -> Self {
        let ground = if post.is_some() { u64::MAX } else { 0 };
        Self {
            range: post.map(|post| [post; 2]),
            class,
            voids: !ground,
            ground,
        }
    }

    /// Of a level-0 tile with `side` posts a row. No classes means class 0.
    pub fn of_posts(posts: &[u16], side: usize, void: Option<u16>, classes: &[u8]) -> Self {
        let first = classes.first().copied().unwrap_or(0);
        let class = classes.iter().all(|&class| class == first).then_some(first);
        let [lowest, highest] = range(posts.iter().copied());
        let mut contents = Self {
            range: Some([lowest, highest]),
            ..Self::uniform(Some(lowest), class)
        };
        if let Some(void) = void.filter(|void| (lowest..=highest).contains(void)) {
            contents.leave_out_voids(posts, side, void);
        }
        contents
    }

    fn leave_out_voids(&mut self, posts: &[u16], side: usize, void: u16) {
        let ground = posts.iter().copied().find(|&post| post != void);
        // Standing some ground in for each void leaves no branch in the loop.
        self.range = ground.map(|ground| {
            range(
                posts
                    .iter()
                    .map(|&post| if post == void { ground } else { post }),
            )
        });
        self.ground = 0;
        let span = side / 8;
        for block_row in 0..8 {
            let mut void_counts = [0; TileSize::Posts129.posts()];
            for row in posts.chunks(side).skip(block_row * span).take(span + 1) {
                for (count, &post) in void_counts.iter_mut().zip(row) {
                    *count += u16::from(post == void);
                }
            }
            for block in 0..8 {
                let voids: u16 = void_counts[block * span..][..=span].iter().sum();
                self.voids |= u64::from(voids > 0) << (block_row * 8 + block);
                self.ground |=
                    u64::from(usize::from(voids) < (span + 1).pow(2)) << (block_row * 8 + block);
            }
        }
    }

    /// Of a tile with these children. The first is always on the map.
    pub fn merge(children: [Option<Self>; 4]) -> Self {
        let present = || children.iter().flatten();
        let class = children[0].and_then(|first| first.class);
        let mut merged = Self {
            range: present()
                .filter_map(|child| child.range)
                .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]),
            class: class.filter(|_| present().all(|child| child.class == class)),
            voids: 0,
            ground: 0,
        };
        for (quadrant, child) in children.iter().enumerate() {
            if let Some(child) = child {
                let shift = quadrant % 2 * 4 + quadrant / 2 * 32;
                merged.voids |= halve(child.voids) << shift;
                merged.ground |= halve(child.ground) << shift;
            }
        }
        merged
    }

    pub fn has_voids(&self) -> bool {
        self.voids != 0
    }

    /// The height of every post, if they are all ground and all alike.
    pub fn flat(&self) -> Option<u16> {
        let [lowest, highest] = self.range?;
        (lowest == highest && !self.has_voids() && self.class.is_some()).then_some(lowest)
    }

    /// Whether the tile says all there is to say, so that it needs no children.
    pub fn ends_branch(&self) -> bool {
        self.flat().is_some() || (self.range.is_none() && self.class.is_some())
    }

    /// The masks as stored, where `last` is the last 8×8 column and row with a cell on the map.
    pub fn void_blocks(&self, last: [usize; 2]) -> VoidBlocks {
        let repeat_last = |mask: u64| {
            let bit = |block: usize| (block / 8).min(last[1]) * 8 + (block % 8).min(last[0]);
            (0..64).fold(0, |out, block| out | (mask >> bit(block) & 1) << block)
        };
        let ground = halve(repeat_last(self.ground));
        VoidBlocks {
            any: u64::to_le_bytes(repeat_last(self.voids)),
            all: !(0..4).fold(0, |all, row| all | (ground >> (row * 8) & 15) << (row * 4)) as u16,
        }
    }
}

/// Shrinks an 8×8 mask into its own top left quarter, keeping a bit if any of its four was set.
fn halve(mask: u64) -> u64 {
    let pairs = mask | mask >> 1;
    let squares = pairs | pairs >> 8;
    (0..16).fold(0, |out, block| {
        let bit = block / 4 * 8 + block % 4;
        out | (squares >> (2 * bit) & 1) << bit
    })
}
