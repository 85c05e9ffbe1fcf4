//! An open connection to a device, whether serial, hidraw or libusb.

use std::io;

pub trait DeviceConnection: Send {
    /// Reads what has arrived, waiting briefly. Gives 0 if nothing came.
    fn receive(&mut self, buffer: &mut [u8]) -> io::Result<usize>;
    fn send(&mut self, bytes: &[u8]) -> io::Result<()>;
}
