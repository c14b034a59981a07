//! Linux cannot even kill a thread whose request a FUSE server has taken and never answers, as
//! sshfs does when the network is gone. Its process then never ends. So the work is done in a
//! child, and the process that the caller waits for touches no file.

use std::fs::File;
use std::io::{self, PipeWriter, Read, Write};
use std::os::fd::AsRawFd;
use std::sync::OnceLock;

use rustix::process::{Pid, WaitOptions, waitpid};

use super::Risk;

/// More than a run ever has open.
const MAX_DESCRIPTOR: i32 = 256;

static TO_PARENT: OnceLock<PipeWriter> = OnceLock::new();

/// The risk of the riskiest mount.
pub(crate) fn risk() -> Risk {
    // The file has no length, so `fs::read` would take it in many small pieces.
    let mut table = Vec::with_capacity(16 * 1024);
    let _ = File::open("/proc/self/mounts").and_then(|mut file| file.read_to_end(&mut table));
    String::from_utf8_lossy(&table).lines().map(risk_of).max().unwrap_or(Risk::Unknown)
}

fn risk_of(mount: &str) -> Risk {
    let mut fields = mount.split(' ');
    let [source, place, kind] = [(); 3].map(|()| fields.next().unwrap_or_default());
    let is_served = ["fuse", "fuseblk", "virtiofs", "9p"].contains(&kind);
    if is_served || kind.starts_with("fuse.") || source.contains(":/") || source.starts_with("//") {
        return Risk::Server;
    }
    let is_kernels = matches!(place.split('/').nth(1), Some("dev" | "proc" | "sys"));
    if is_kernels || source.starts_with("/dev/") || ["tmpfs", "overlay", "nsfs"].contains(&kind) {
        return Risk::None;
    }
    Risk::Unknown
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
    fn only_a_disk_memory_or_the_kernel_is_sure_to_answer() {
        for (mount, expected) in [
            ("u@host: /mnt fuse.sshfs rw 0 0", Risk::Server),
            ("host:/srv /mnt nfs4 rw 0 0", Risk::Server),
            ("//host/share /mnt cifs rw 0 0", Risk::Server),
            ("/dev/sdb1 /mnt fuseblk rw 0 0", Risk::Server),
            ("systemd-1 /mnt/share autofs rw 0 0", Risk::Unknown),
            ("AFS /afs afs rw 0 0", Risk::Unknown),
            ("systemd-1 /proc/sys/fs/binfmt_misc autofs rw 0 0", Risk::None),
            ("/dev/vda / ext4 rw 0 0", Risk::None),
            ("tmpfs /run tmpfs rw 0 0", Risk::None),
            ("fusectl /sys/fs/fuse/connections fusectl rw 0 0", Risk::None),
        ] {
            assert_eq!(risk_of(mount), expected, "{mount}");
        }
    }
}
