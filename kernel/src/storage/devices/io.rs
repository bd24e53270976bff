/// Anything with `embedded-io`'s `Read` and `Seek`, or with `embedded-io-async`'s: a file of any
/// file system, say.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Io<T>(pub T);

#[cfg(feature = "io")]
impl<T: embedded_io::Read + embedded_io::Seek> crate::storage::Device for Io<T> {
    type Error = T::Error;

    fn read_at(&mut self, address: u64, bytes: &mut [u8]) -> Result<usize, T::Error> {
        use embedded_io::SeekFrom;
        match self.0.seek(SeekFrom::Start(address)) {
            Ok(_) => self.0.read(bytes),
            Err(error) => unless_past_end(error, address, self.0.seek(SeekFrom::End(0))),
        }
    }
}

#[cfg(feature = "io-async")]
impl<T: embedded_io_async::Read + embedded_io_async::Seek> crate::storage::AsyncDevice for Io<T> {
    type Error = T::Error;

    async fn read_at(&mut self, address: u64, bytes: &mut [u8]) -> Result<usize, T::Error> {
        use embedded_io_async::SeekFrom;
        match self.0.seek(SeekFrom::Start(address)).await {
            Ok(_) => self.0.read(bytes).await,
            Err(error) => unless_past_end(error, address, self.0.seek(SeekFrom::End(0)).await),
        }
    }
}

/// Some file systems refuse to seek past a file's end. That is a short file, not a fault.
fn unless_past_end<E>(error: E, address: u64, end: Result<u64, E>) -> Result<usize, E> {
    match end {
        Ok(end) if address >= end => Ok(0),
        _ => Err(error),
    }
}
