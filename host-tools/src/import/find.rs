//! Which heightmaps the user means by some files, folders and archives.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::files::{Folder, Input, Listing, Spool, TileName};
use super::formats::{self, ARCHIVES, BARE, PLACED, RAW};
use super::log::Log;
use super::options::Options;

/// Portals put zips and gzips in zips, and go no deeper.
const MOST_NESTING: usize = 3;
/// How ASTER, ALOS and Copernicus end the names of the counts, masks, errors and previews that
/// come with their heights.
const NOT_HEIGHTS: [&str; 10] = [
    "num", "msk", "stk", "edm", "flm", "hem", "wbm", "acm", "ql", "ql_abs",
];

/// The inputs, with each folder and archive replaced by the heightmaps in it. Their order does not
/// matter.
pub fn heightmaps(
    paths: &[PathBuf],
    options: &Options,
    spool: &Arc<Spool>,
    log: &Log,
) -> Result<Vec<Input>> {
    ensure!(!paths.is_empty(), "no heightmap was named");
    let finder = Finder { options, log };
    let (mut folders, mut found) = (BTreeMap::new(), Vec::new());
    for path in paths {
        let name = path.display();
        let inputs = if path.is_dir() {
            let folder = Folder::on_disk(path, spool).with_context(|| name.to_string())?;
            finder.in_folder(&folder, 0)?
        } else {
            ensure!(
                path.is_file() || !path.exists(),
                "{name}: it is not an ordinary file, and a heightmap is read more than once: save it first"
            );
            let parent = path.parent().unwrap_or(Path::new(""));
            // In a folder that cannot be listed, companions are still found by their exact names.
            let folder = (folders.entry(parent))
                .or_insert_with(|| Folder::on_disk(parent, spool).unwrap_or_default());
            finder.in_file(folder.file(path), 0)?
        };
        ensure!(
            !inputs.is_empty(),
            "{name}: there is no heightmap in this {}",
            if path.is_dir() {
                "folder (its subfolders are not searched)"
            } else {
                "archive"
            }
        );
        found.extend(inputs);
    }
    found.sort_by(|a, b| a.path.cmp(&b.path));
    found.dedup_by(|a, b| a.path == b.path);
    Ok(found)
}

struct Finder<'a> {
    options: &'a Options,
    log: &'a Log,
}

impl Finder<'_> {
    /// The file itself, or what is in it. It is inside `depth` archives.
    fn in_file(&self, input: Input, depth: usize) -> Result<Vec<Input>> {
        let name = input.path.display().to_string();
        ensure!(
            depth <= MOST_NESTING,
            "{name}: archives may be nested {MOST_NESTING} deep; unpack it first"
        );
        // A RAW file may start with any bytes.
        let extension = input.path.extension().unwrap_or_default();
        let is_raw = RAW.iter().any(|raw| extension.eq_ignore_ascii_case(raw));
        let listing = match &input.start(262).context(name.clone())?[..] {
            _ if is_raw => return Ok(vec![input]),
            [0x1f, 0x8b, 8, ..] => return self.in_file(input.gunzipped(), depth + 1),
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Listing::of_zip(&input),
            start if start.get(257..) == Some(b"ustar") => Listing::of_tar(&input),
            _ => return Ok(vec![input]),
        };
        self.in_folder(&Folder::of_archive(listing.context(name)?), depth + 1)
    }

    fn in_folder(&self, folder: &Arc<Folder>, depth: usize) -> Result<Vec<Input>> {
        let (mut sure, mut bare, mut foreign) = (Vec::new(), Vec::new(), Vec::new());
        for file in folder.files().filter(|file| !file.name().starts_with('.')) {
            let extension = &*file.extension();
            if ARCHIVES.contains(&extension) {
                let inside = self.in_file(file.clone(), depth)?;
                if inside.is_empty() {
                    self.log
                        .note(format!("{} holds no heightmap", file.path.display()));
                }
                sure.extend(inside);
            } else if PLACED.contains(&extension) || formats::has_hdr(&file) {
                sure.extend(self.in_file(file, depth)?);
            } else if BARE.contains(&extension) || RAW.contains(&extension) {
                let list = if self.has_own_sidecar(&file) {
                    &mut sure
                } else {
                    &mut bare
                };
                list.extend(self.in_file(file, depth)?);
            } else if formats::MAY_BE_HEIGHTS.contains(&extension) {
                let inside = self.in_file(file, depth)?.into_iter();
                let (grids, others): (Vec<_>, Vec<_>) = inside.partition(formats::is_text_grid);
                sure.extend(grids);
                foreign.extend(others.into_iter().filter(formats::is_foreign));
            }
        }
        let is_extra = |file: &Input| {
            let name = file.name();
            let (stem, _) = name.rsplit_once('.').unwrap_or_default();
            NOT_HEIGHTS
                .iter()
                .any(|end| stem.ends_with(&format!("_{end}")))
        };
        let (extras, sure): (Vec<_>, Vec<_>) = sure.into_iter().partition(is_extra);
        // A file of a format that is not read comes before its preview, so that its refusal names it.
        let mut kinds = [
            (sure, ""),
            (extras, "masks, counts and errors"),
            (foreign, "files of other formats"),
            (bare, "pictures and RAW files with no sidecar"),
        ]
        .into_iter()
        .filter(|(files, _)| !files.is_empty());
        let (chosen, _) = kinds.next().unwrap_or_default();
        for (files, kind) in kinds {
            let first = files[0].path.display();
            self.log
                .note(format!("{kind}, such as {first}, are not read as heights"));
        }
        Ok(chosen)
    }

    fn has_own_sidecar(&self, file: &Input) -> bool {
        self.options.sidecar.is_none()
            && file
                .beside("json")
                .or_else(|| TileName::sidecar(file))
                .is_some()
    }
}
