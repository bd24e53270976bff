use super::on_chip;

/// Any `ReadNorFlash` of `embedded-storage` or of `embedded-storage-async`. Reads respect its
/// `READ_SIZE` and its capacity.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct NorFlash<F>(pub F);

#[cfg(feature = "nor-flash")]
impl<F: embedded_storage::nor_flash::ReadNorFlash> crate::storage::Device for NorFlash<F> {
    type Error = F::Error;

    const UNIT_BYTES: usize = F::READ_SIZE;

    fn read_at(&mut self, address: u64, bytes: &mut [u8]) -> Result<usize, F::Error> {
        let Some((address, bytes)) = on_chip(address, bytes, self.0.capacity() as u64) else {
            return Ok(0);
        };
        self.0.read(address, bytes)?;
        Ok(bytes.len())
    }
}

#[cfg(feature = "nor-flash-async")]
impl<F: embedded_storage_async::nor_flash::ReadNorFlash> crate::storage::AsyncDevice
    for NorFlash<F>
{
    type Error = F::Error;

    const UNIT_BYTES: usize = F::READ_SIZE;

    async fn read_at(&mut self, address: u64, bytes: &mut [u8]) -> Result<usize, F::Error> {
        let Some((address, bytes)) = on_chip(address, bytes, self.0.capacity() as u64) else {
            return Ok(0);
        };
        self.0.read(address, bytes).await?;
        Ok(bytes.len())
    }
}
