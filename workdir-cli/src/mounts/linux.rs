//! Linux cannot even kill a thread whose request a FUSE server has taken and never answers, as
//! sshfs does when the network is gone. Its process then never ends. So the work is done in a
//! child, and the process that the caller waits for touches no file.

use std::fs::File;
use std::io::{self, PipeWriter, Read, Write};
use std::os::fd::AsRawFd;
use std::sync::OnceLock;

use rustix::process::{Pid, WaitOptions, waitpid};

/// More than a run ever has open.
const MAX_DESCRIPTOR: i32 = 256;

static TO_PARENT: OnceLock<PipeWriter> = OnceLock::new();

/// Whether any mount depends on a server.
pub(crate) fn can_die() -> bool {
    // The file has no length, so `fs::read` would take it in many small pieces.
    let mut table = Vec::with_capacity(16 * 1024);
    let _ = File::open("/proc/self/mounts").and_then(|mut file| file.read_to_end(&mut table));
    String::from_utf8_lossy(&table).lines().any(has_server)
}

fn has_server(mount: &str) -> bool {
    let mut fields = mount.split(' ');
    let (source, kind) = (fields.next().unwrap_or_default(), fields.nth(1).unwrap_or_default());
    let is_served = ["fuse", "fuseblk", "virtiofs", "9p"].contains(&kind);
    is_served || kind.starts_with("fuse.") || source.contains(":/") || source.starts_with("//")
}

/// Returns in a child process. This one exits with the child's code. Call it before any thread
/// is started.
#[expect(unsafe_code, reason = "the standard library cannot fork")]
pub(crate) fn go_on_in_child() {
    let Ok((mut from_child, to_parent)) = io::pipe() else { return };
    // SAFETY: There is only one thread, so the child inherits no lock that is held.
    let child = match unsafe { libc::fork() } {
        ..0 => return,
        0 => {
            let _ = TO_PARENT.set(to_parent);
            return;
        }
        child => child,
    };
    drop(to_parent);
    let mut code = [0];
    if from_child.read_exact(&mut code).is_ok() {
        std::process::exit(code[0].into());
    }
    let Ok(Some((_, status))) = waitpid(Pid::from_raw(child), WaitOptions::empty()) else {
        std::process::exit(0);
    };
    let by_signal = 128 + status.terminating_signal().unwrap_or_default();
    std::process::exit(status.exit_status().unwrap_or(by_signal));
}

/// Lets the caller go on with `code`, though this process may never end. Only exiting may follow.
#[expect(unsafe_code, reason = "the standard library cannot close a descriptor by its number")]
pub(crate) fn leave_threads_behind(code: u8) {
    let Some(mut to_parent) = TO_PARENT.get() else { return };
    let _ = to_parent.write_all(&[code]);
    // The caller reads to the end of our output, and other runs wait for our locks.
    for descriptor in (0..MAX_DESCRIPTOR).filter(|it| *it != to_parent.as_raw_fd()) {
        // SAFETY: The process exits next, and opens nothing that could take a freed number.
        unsafe { libc::close(descriptor) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_mount_with_a_server_can_die() {
        for (mount, expected) in [
            ("u@host: /mnt fuse.sshfs rw 0 0", true),
            ("host:/srv /mnt nfs4 rw 0 0", true),
            ("//host/share /mnt cifs rw 0 0", true),
            ("/dev/vda / ext4 rw 0 0", false),
            ("fusectl /sys/fs/fuse/connections fusectl rw 0 0", false),
        ] {
            assert_eq!(has_server(mount), expected, "{mount}");
        }
    }
}
