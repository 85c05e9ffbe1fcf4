//! HID devices through libusb.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::Duration;

use rusb::{Context, DeviceHandle, Direction, TransferType, UsbContext};

use super::UsbDevice;
use super::connection::DeviceConnection;

const DEVICE_FILES: &str = "/dev/bus/usb";
const HID_CLASS: u8 = 3;
/// The timeout of a transfer. A read that times out is cancelled, so it is well above the time
/// between reports.
const WAIT: Duration = Duration::from_millis(500);

/// A bus, and a device's number on it.
pub type UsbAddress = (u8, u8);

/// The address that a path such as `/dev/bus/usb/001/004` names, through any symlink.
pub fn address(path: &Path) -> Option<UsbAddress> {
    let resolved = path.canonicalize().unwrap_or_else(|_| path.into());
    let (bus, number) = resolved
        .strip_prefix(DEVICE_FILES)
        .ok()?
        .to_str()?
        .split_once('/')?;
    Some((bus.parse().ok()?, number.parse().ok()?))
}

/// Every device, without its name. A machine with no USB has none.
pub fn list() -> Vec<UsbDevice> {
    // `rusb::devices` would panic where there is no bus.
    let Ok(devices) = Context::new().and_then(|context| context.devices()) else {
        return Vec::new();
    };
    let describe = |device: rusb::Device<Context>| {
        let ids = device.device_descriptor().ok()?;
        let path = format!(
            "{DEVICE_FILES}/{:03}/{:03}",
            device.bus_number(),
            device.address()
        );
        let ports = device.port_numbers().unwrap_or_default();
        let ports: Vec<_> = ports.iter().map(u8::to_string).collect();
        Some(UsbDevice {
            path: path.into(),
            id: (ids.vendor_id(), ids.product_id()),
            name: String::new(),
            socket: format!("{}-{}", device.bus_number(), ports.join(".")),
        })
    };
    devices.iter().filter_map(describe).collect()
}

pub struct LibusbHid {
    handle: DeviceHandle<Context>,
    interface: HidInterface,
}

struct HidInterface {
    number: u8,
    input: u8,
    output: Option<u8>,
    packet_size: usize,
}

impl LibusbHid {
    pub fn open(address: UsbAddress) -> io::Result<Self> {
        let devices = Context::new().and_then(|context| context.devices());
        let devices = devices.map_err(|_| ErrorKind::NotFound)?;
        let is_there =
            |device: &rusb::Device<Context>| (device.bus_number(), device.address()) == address;
        let device = devices.iter().find(is_there).ok_or(ErrorKind::NotFound)?;
        let ids = device.device_descriptor().map_err(to_io)?;
        // Numbers change with each plugging, and claiming a keyboard would take it from its user.
        if !crate::devices::protocols::is_chessnut((ids.vendor_id(), ids.product_id())) {
            return Err(io::Error::other("its USB id is not a board's"));
        }
        let config = device.config_descriptor(0).map_err(to_io)?;
        let interface =
            hid_interface(&config).ok_or_else(|| io::Error::other("no HID interface"))?;
        let handle = device.open().map_err(to_io)?;
        if handle.kernel_driver_active(interface.number) == Ok(true) {
            handle.set_auto_detach_kernel_driver(true).map_err(to_io)?;
        }
        handle.claim_interface(interface.number).map_err(to_io)?;
        Ok(Self { handle, interface })
    }
}

/// Finds the HID interface and its endpoints, which no maker's document gives.
fn hid_interface(config: &rusb::ConfigDescriptor) -> Option<HidInterface> {
    let settings = config
        .interfaces()
        .flat_map(|interface| interface.descriptors());
    settings
        .filter(|setting| setting.class_code() == HID_CLASS)
        .find_map(|setting| {
            let endpoint = |direction| {
                setting.endpoint_descriptors().find(|endpoint| {
                    endpoint.transfer_type() == TransferType::Interrupt
                        && endpoint.direction() == direction
                })
            };
            let input = endpoint(Direction::In)?;
            Some(HidInterface {
                number: setting.interface_number(),
                input: input.address(),
                output: endpoint(Direction::Out).map(|output| output.address()),
                packet_size: input.max_packet_size().into(),
            })
        })
}

impl DeviceConnection for LibusbHid {
    fn receive(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // With room for more, a report that fills its packet would wait for the next one.
        let room = self.interface.packet_size.max(64).min(buffer.len());
        match self
            .handle
            .read_interrupt(self.interface.input, &mut buffer[..room], WAIT)
        {
            Err(rusb::Error::Timeout | rusb::Error::Interrupted) => Ok(0),
            read => read.map_err(to_io),
        }
    }

    fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        let written = match (self.interface.output, bytes.first()) {
            (Some(endpoint), _) => self.handle.write_interrupt(endpoint, bytes, WAIT),
            // HID's SET_REPORT request, for an output report whose id is its first byte.
            (None, Some(&id)) => {
                let (report, interface) = (0x0200 | u16::from(id), self.interface.number.into());
                self.handle
                    .write_control(0x21, 0x09, report, interface, bytes, WAIT)
            }
            (None, None) => Ok(0),
        };
        written.map(drop).map_err(to_io)
    }
}

fn to_io(error: rusb::Error) -> io::Error {
    let kind = match error {
        rusb::Error::Access => ErrorKind::PermissionDenied,
        rusb::Error::Busy => ErrorKind::ResourceBusy,
        rusb::Error::NoDevice => ErrorKind::NotFound,
        _ => ErrorKind::Other,
    };
    io::Error::new(kind, error)
}
