//! Just enough of an HTTP client. It asks in HTTP/1.0, to which the answer is never chunked.

use std::io::{self, BufRead, BufReader, Write};
use std::net::TcpStream;
use std::time::Instant;

use serde_json::Value;

use super::DEADLINE;

pub struct Response {
    pub status: u16,
    head: Vec<String>,
    body: BufReader<TcpStream>,
}

pub fn get(address: &str, path: &str, headers: &[String]) -> Response {
    send(address, &format!("GET {path}"), headers, "")
}

/// `request` is a method and a path.
pub fn send(address: &str, request: &str, headers: &[String], body: &str) -> Response {
    let mut connection = TcpStream::connect(address).unwrap();
    connection.set_read_timeout(Some(DEADLINE)).unwrap();
    let headers: String = headers
        .iter()
        .map(|header| format!("{header}\r\n"))
        .collect();
    let request = format!(
        "{request} HTTP/1.0\r\nHost: {address}\r\nContent-Length: {}\r\n{headers}\r\n{body}",
        body.len()
    );
    connection.write_all(request.as_bytes()).unwrap();
    let mut body = BufReader::new(connection);
    let head = (&mut body).lines().map(Result::unwrap);
    let head: Vec<_> = head.take_while(|line| !line.is_empty()).collect();
    let status = head[0].split(' ').nth(1).unwrap().parse().unwrap();
    Response { status, head, body }
}

impl Response {
    pub fn text(self) -> String {
        io::read_to_string(self.body).unwrap()
    }

    pub fn json(self) -> Value {
        serde_json::from_str(&self.text()).unwrap()
    }

    /// `name` is in lower case.
    pub fn header(&self, name: &str) -> Option<&str> {
        let mut lines = self.head.iter();
        lines.find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }

    pub fn stream(self) -> Stream {
        assert_eq!(self.status, 200);
        Stream {
            body: self.body,
            seen: Vec::new(),
            cursors: Vec::new(),
        }
    }
}

/// Server-Sent Events.
pub struct Stream {
    body: BufReader<TcpStream>,
    /// Every `data:` so far.
    pub seen: Vec<Value>,
    /// Every `id:` so far.
    pub cursors: Vec<String>,
}

impl Stream {
    /// Reads on to the next that is wanted.
    #[track_caller]
    pub fn until(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        let began = Instant::now();
        loop {
            let before = self.seen.len();
            let goes_on = self.read_line().is_some() && began.elapsed() < DEADLINE;
            assert!(
                goes_on,
                "it never came, after {}",
                Value::from(self.seen.clone())
            );
            if let Some(event) = self.seen.get(before).filter(|event| is_wanted(event)) {
                return event.clone();
            }
        }
    }

    #[track_caller]
    pub fn until_move(&mut self, uci: &str) -> Value {
        self.until(|event| event["type"] == "move" && event["uci"] == uci)
    }

    #[track_caller]
    pub fn until_alert(&mut self, kind: &str) -> Value {
        self.until(|event| event["type"] == "alert" && event["kind"] == kind)
    }

    /// Everything, once the daemon has closed the stream.
    pub fn finish(mut self) -> Vec<Value> {
        let began = Instant::now();
        while self.read_line().is_some() {
            // The demo's stream lasts the better part of a minute.
            assert!(began.elapsed() < 3 * DEADLINE, "the stream did not end");
        }
        self.seen
    }

    pub fn read_line(&mut self) -> Option<String> {
        let line = (&mut self.body).lines().next()?.ok()?;
        if let Some(cursor) = line.strip_prefix("id: ") {
            self.cursors.push(cursor.to_owned());
        } else if let Some(data) = line.strip_prefix("data: ") {
            self.seen.push(serde_json::from_str(data).unwrap());
        }
        Some(line)
    }
}
