//! Linux, from `/proc`. Where there is none, no process is found.

use std::fs::{self, File};
use std::io::Read;
use std::path::PathBuf;

use workdir_core::hash::fingerprint;

use super::Process;

const PF_FORKNOEXEC: u64 = 0x40;

/// Each process is looked up alone, so nothing is kept between look-ups.
#[derive(Debug, Default)]
pub(super) struct Table {}

pub(super) fn find(pid: u32, _: &mut Table) -> Option<Process> {
    let mut buffer = [0; 2048];
    let is_own = pid == std::process::id();
    let folder = if is_own { "/proc/self".to_owned() } else { format!("/proc/{pid}") };
    let stat = read(&format!("{folder}/stat"), &mut buffer)?;
    // A `/proc` mounted for another PID namespace numbers every process differently.
    stat.strip_prefix(format!("{pid} ").as_bytes())?;
    // The name in parentheses may itself hold spaces and parentheses.
    let after_name = str::from_utf8(stat.rsplit(|&byte| byte == b')').next()?).ok()?;
    let fields: Vec<&str> = after_name.split_ascii_whitespace().take(20).collect();
    let field = |number: usize| fields.get(number - 3).copied();
    if field(3)? == "Z" {
        return None;
    }
    let mut process = Process {
        parent: field(4)?.parse().ok()?,
        group: field(5)?.parse().ok()?,
        session: field(6)?.parse().ok()?,
        has_terminal: field(7)? != "0",
        is_foreground: field(8)? == field(5)?,
        is_fork: field(9)?.parse::<u64>().ok()? & PF_FORKNOEXEC != 0,
        started: field(22)?.parse().ok()?,
        words: Vec::new(),
    };
    // Neither the asker nor a subshell can be the session, so their words are not read.
    if !is_own && (!process.is_fork || process.session == pid) {
        let line = read(&format!("{folder}/cmdline"), &mut buffer).unwrap_or_default();
        process.words = super::words(line.split(|&byte| byte == 0));
    }
    Some(process)
}

/// Start times count from boot, so the boot is part of the space, with the PID namespace.
pub(super) fn space() -> u32 {
    let mut buffer = [0; 64];
    let boot = read("/proc/sys/kernel/random/boot_id", &mut buffer).unwrap_or_default();
    let namespace = fs::read_link("/proc/self/ns/pid").unwrap_or_default();
    fingerprint(&[boot, namespace.as_os_str().as_encoded_bytes()].concat()) as u32
}

pub(super) fn folder(pid: u32) -> Option<PathBuf> {
    fs::read_link(format!("/proc/{pid}/cwd")).ok()
}

pub(super) fn reads_terminal(pid: u32) -> bool {
    let is_terminal = |input: PathBuf| {
        ["/dev/pts/", "/dev/tty", "/dev/console"]
            .iter()
            .any(|start| input.to_string_lossy().starts_with(start))
    };
    fs::read_link(format!("/proc/{pid}/fd/0")).ok().is_none_or(is_terminal)
}

/// One `read` is enough: the kernel makes these files whole.
fn read<'a>(path: &str, buffer: &'a mut [u8]) -> Option<&'a [u8]> {
    let length = File::open(path).ok()?.read(buffer).ok()?;
    buffer.get(..length)
}
