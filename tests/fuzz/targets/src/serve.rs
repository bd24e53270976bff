//! What a vehicle might send to `tussock serve`.

use std::sync::LazyLock;

use mavlink::dialects::common::{MavMessage, TERRAIN_REQUEST_DATA};
use mavlink::error::MessageReadError;
use mavlink::{MavlinkReader, MavlinkVersion, MessageData};
use tussock_tools::ardupilot::Answers;
use tussock_tools::blob::BlobFile;

use crate::maps;

/// Reads the bytes as a link's, and again as bare requests, since few changes keep a checksum good.
pub fn answer(bytes: &[u8]) {
    static BLOBS: LazyLock<[BlobFile; 3]> = LazyLock::new(|| {
        ["lossy-geographic", "polar", "utm"].map(|it| BlobFile::from_vec(maps::golden(it)).unwrap())
    });
    let blob = &BLOBS[bytes.len() % BLOBS.len()];
    let (mut link, mut requests) = (MavlinkReader::new(bytes), Vec::new());
    loop {
        match link.read_any_message() {
            Ok((_, MavMessage::TERRAIN_REQUEST(request))) => requests.push(request),
            Err(MessageReadError::Io(_)) => break,
            _ => {}
        }
    }
    let bare = bytes.chunks(TERRAIN_REQUEST_DATA::ENCODED_LEN).take(4);
    requests.extend(bare.flat_map(|it| TERRAIN_REQUEST_DATA::deser(MavlinkVersion::V2, it)));

    let mut pool = Answers::pool(blob);
    let mut answers = Answers::new(&mut pool, blob, &|_| {}).unwrap();
    for request in &requests {
        answers.take(request, MavlinkVersion::V2);
    }
    while let Some((_, group)) = answers.pop() {
        assert!(requests.iter().any(|it| {
            (it.lat, it.lon, it.grid_spacing) == (group.lat, group.lon, group.grid_spacing)
                && it.mask >> group.gridbit & 1 == 1
        }));
    }
}
