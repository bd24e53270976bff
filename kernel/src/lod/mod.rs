//! Pure rules for the level of detail.
