use super::LineKind;

/// The text beside a line: `48N`, `122W`, `42°30'N`, `1°07'30"E` or `Arctic Circle`.
pub type Label = heapless::String<20, u8>;

pub(super) const SECONDS_PER_DEGREE: i32 = 3600;

/// The label of a line at so many arc-seconds, within ±180°. It is written by hand, because
/// `core::fmt` would bring panic paths and kilobytes into the firmware.
pub(super) fn angle_label(kind: LineKind, seconds: i32) -> Label {
    let size = seconds.unsigned_abs();
    let mut label = Label::new();
    // The longest label has 12 bytes, so there is always room.
    let mut push = |letter: char| label.push(letter).unwrap_or(());
    let digit = |number: u32| char::from(b'0' + (number % 10) as u8);

    let degrees = size / 3600;
    for (shown, number) in [
        (degrees >= 100, degrees / 100),
        (degrees >= 10, degrees / 10),
        (true, degrees),
    ] {
        if shown {
            push(digit(number));
        }
    }
    let (minutes, rest) = (size / 60 % 60, size % 60);
    if minutes != 0 || rest != 0 {
        ['°', digit(minutes / 10), digit(minutes), '\'']
            .into_iter()
            .for_each(&mut push);
    }
    if rest != 0 {
        [digit(rest / 10), digit(rest), '"']
            .into_iter()
            .for_each(&mut push);
    }
    if size != 0 && size != 180 * 3600 {
        push(match (kind == LineKind::Meridian, seconds > 0) {
            (true, true) => 'E',
            (true, false) => 'W',
            (false, true) => 'N',
            (false, false) => 'S',
        });
    }
    label
}

/// The same longitude, from just past -180° to 180°.
pub(super) const fn wrap_seconds(seconds: i32) -> i32 {
    const HALF_TURN: i32 = 180 * SECONDS_PER_DEGREE;
    HALF_TURN - HALF_TURN.wrapping_sub(seconds).rem_euclid(2 * HALF_TURN)
}
