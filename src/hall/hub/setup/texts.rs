//! What the files in a hall's directory say.

use std::ops::RangeInclusive;
use std::path::Path;

use super::authority::KeyAndCertificate;
use super::file_names::{ACCESS_LIST, AUTHORITY, BROKER_CERTIFICATE, BROKER_KEY, REVOKED};
use super::register::CredentialRegister;
use crate::games::BoardNumber;
use crate::hall::protocol::message::MAX_BYTES;
use crate::hall::protocol::topic::{self, ANY};

/// The name in the hub's certificate.
pub const HUB: &str = "boardwatch-hub";

const SOURCES: &str = "
# Every board and chain on USB. Or else \"dgt-bus:/dev/ttyUSB0\", \"livechess:HOST\", or a list.
board = \"all\"
";

pub fn board(
    boards: &RangeInclusive<BoardNumber>,
    hall: &CredentialRegister,
    authority: &str,
    issued: &KeyAndCertificate,
) -> String {
    let broker_keys = broker_keys("hub", hall, authority, issued);
    let (number, last) = (boards.start(), boards.end());
    let (whose, sources) = match number == last {
        true => (format!("Board {number}"), ""),
        false => (
            format!("The machine that reads boards {number} to {last}"),
            SOURCES,
        ),
    };
    format!(
        "# {whose} of a hall. Copy this file to its SD card as boardwatch.toml.
# It holds the board's private key: if the card is lost, shut it out in the hub's console.

board-number = {number}
{sources}
# Any other setting of a board's may be added, such as these.
#rules = \"fide-rapid\"
#time-control = \"G/15 inc10\"

# Where the hub is. With mdns, the board looks for it on the network when it is not there.
{broker_keys}"
    )
}

pub fn hub(hall: &CredentialRegister, authority: &str, issued: &KeyAndCertificate) -> String {
    let broker_keys = broker_keys("broker", hall, authority, issued);
    format!(
        "# A hall's hub:  boardwatch hub run --config hub.toml --with-broker
# It holds the hub's private key, so keep it private.

# Where the console is served. The first is for this machine alone, the second for TDs' phones.
#listen = \"127.0.0.1:8065\"
#listen = \"0.0.0.0:8065\"

# A certificate and its key, in PEM, to serve the console over HTTPS.
#tls-cert = \"console.pem\"
#tls-key = \"console.key\"

# Where the journal and the token are kept, starting from this file's directory.
#state-dir = \"state\"

# What the boards go by, if you have set these in their files. Rounds need to know.
#rules = \"fide-rapid\"
#time-control = \"G/15 inc10\"

# Where the broker is. This machine is tried first. With mdns, boards are told its address.
{broker_keys}
# To notify phones. Keep this section last.
#[[phones]]
#ntfy = \"http://127.0.0.1:2586/hall\"
"
    )
}

/// The keys for reaching the broker. They are dotted, not a section, so that a setting added at the
/// file's end works.
fn broker_keys(
    table: &str,
    hall: &CredentialRegister,
    authority: &str,
    issued: &KeyAndCertificate,
) -> String {
    let address = address_keys(table, &hall.host, hall.port);
    let KeyAndCertificate { certificate, key } = issued;
    format!(
        "{address}
{table}.authority = '''
{authority}'''
{table}.certificate = '''
{certificate}'''
{table}.key = '''
{key}'''
"
    )
}

pub fn address_keys(table: &str, host: &str, port: u16) -> String {
    let mdns = !crate::hall::protocol::is_loopback(host);
    format!("{table}.host = \"{host}\"\n{table}.port = {port}\n{table}.mdns = {mdns}\n")
}

pub fn mosquitto(directory: &Path, hall: &CredentialRegister, user: Option<&str>) -> String {
    let path = |name| directory.join(name).display().to_string();
    let [authority, certificate, key] = [AUTHORITY, BROKER_CERTIFICATE, BROKER_KEY].map(path);
    let [revoked, access] = [REVOKED, ACCESS_LIST].map(path);
    let listener = match crate::hall::protocol::is_loopback(&hall.host) {
        true => format!("{} {}", hall.port, hall.host),
        false => hall.port.to_string(),
    };
    let user = user.map(|user| format!("user {user}\n"));
    let (user, packet) = (user.unwrap_or_default(), MAX_BYTES + 512);
    format!(
        "# A hall's broker. `boardwatch hub init` writes this file afresh each time.
{user}
listener {listener}
tls_version tlsv1.3
cafile {authority}
certfile {certificate}
keyfile {key}
crlfile {revoked}
require_certificate true
use_identity_as_username true
allow_anonymous false
acl_file {access}

# The boards' journals are the record, so the broker keeps nothing.
persistence false
retain_available false
max_qos 0
sys_interval 0

max_packet_size {packet}
max_queued_messages 10000
set_tcp_nodelay true

log_dest stderr
log_timestamp false
log_type error
log_type warning
"
    )
}

pub fn access_list(hall: &CredentialRegister) -> String {
    let topics = |writes, reads| format!("topic write {writes}\ntopic read {reads}\n");
    let mut text = String::from("# Made from the register. Whoever is not here can do nothing.\n");
    text += &format!(
        "\nuser {HUB}\n{}",
        topics(topic::down(ANY, ANY), topic::up(ANY, ANY))
    );
    for credential in hall.valid() {
        text += &format!("\nuser {}\n", credential.name());
        let own = |board| topics(topic::up(board, ANY), topic::down(board, ANY));
        text.extend(credential.each_board().map(own));
    }
    text
}
