//! An open connection to a device, whether serial, hidraw or libusb.

use std::io;
use std::time::Duration;

pub trait DeviceConnection: Send {
    /// Reads what has arrived, waiting briefly. Gives 0 if nothing came.
    fn receive(&mut self, buffer: &mut [u8]) -> io::Result<usize>;
    fn send(&mut self, bytes: &[u8]) -> io::Result<()>;

    /// Shortens the wait of each later read, if the link can.
    fn wait_at_most(&mut self, _wait: Duration) -> io::Result<()> {
        Ok(())
    }
}
