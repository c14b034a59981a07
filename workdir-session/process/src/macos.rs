//! macOS, from `proc_pidinfo` and `sysctl`, for which std and rustix have no wrapper.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;
use std::path::PathBuf;
use std::ptr;

use rustix::process::{Pid, getsid};
use workdir_core::hash::fingerprint;
use workdir_core::paths;

use super::Process;

const PROC_FLAG_EXEC: u32 = 0x4000;
const NO_DEVICE: u32 = u32::MAX;

/// Each process is looked up alone, so nothing is kept between look-ups.
#[derive(Debug, Default)]
pub(super) struct Table {}

pub(super) fn find(pid: u32, _: &mut Table) -> Option<Process> {
    let pid = i32::try_from(pid).ok()?;
    let info = info::<libc::proc_bsdinfo>(pid, libc::PROC_PIDTBSDINFO)
        .filter(|info| info.pbi_status != libc::SZOMB)?;
    let session = getsid(Some(Pid::from_raw(pid)?)).ok()?;
    Some(Process {
        parent: info.pbi_ppid,
        group: info.pbi_pgid,
        session: session.as_raw_nonzero().get().unsigned_abs(),
        started: info.pbi_start_tvsec * 1_000_000 + info.pbi_start_tvusec,
        has_terminal: info.e_tdev != NO_DEVICE,
        is_foreground: info.e_tpgid == info.pbi_pgid,
        is_fork: info.pbi_flags & PROC_FLAG_EXEC == 0,
        words: command_line(pid).unwrap_or_default(),
    })
}

/// There are no PID namespaces and start times are on the wall clock, so the machine is the space.
pub(super) fn space() -> u32 {
    let (mut id, wait) = ([0; 16], libc::timespec { tv_sec: 1, tv_nsec: 0 });
    // SAFETY: `id` has the 16 bytes of a UUID, and `wait` outlives the call.
    let status = unsafe { libc::gethostuuid(id.as_mut_ptr(), &wait) };
    if status == 0 { fingerprint(&id) as u32 } else { 0 }
}

pub(super) fn folder(pid: u32) -> Option<PathBuf> {
    let info = info::<libc::proc_vnodepathinfo>(pid.try_into().ok()?, libc::PROC_PIDVNODEPATHINFO)?;
    let bytes = info.pvi_cdir.vip_path.as_flattened().iter().map(|byte| byte.cast_unsigned());
    Some(paths::from_bytes(&bytes.take_while(|&byte| byte != 0).collect::<Vec<_>>()))
}

/// The process group alone tells a shell that is fed by a pipe here.
pub(super) fn reads_terminal(_pid: u32) -> bool {
    true
}

/// `T` is the plain C struct that goes with `flavor`.
fn info<T>(pid: i32, flavor: i32) -> Option<T> {
    let (mut info, size) = (MaybeUninit::<T>::uninit(), size_of::<T>() as i32);
    // SAFETY: the buffer has `size` bytes, and is read only if the kernel filled all of them.
    unsafe {
        let filled = libc::proc_pidinfo(pid, flavor, 0, info.as_mut_ptr().cast(), size);
        (filled == size).then(|| info.assume_init())
    }
}

/// The kernel gives a count, the program's path, padding, the words, then the environment.
fn command_line(pid: i32) -> Option<Vec<String>> {
    // A buffer that is too small gets the end of the area, so ask for the size first.
    let mut area = vec![0; process_arguments(pid, None)?];
    let length = process_arguments(pid, Some(&mut area))?;
    let (count, strings) = area.get(..length)?.split_first_chunk()?;
    let parts = strings.split(|&byte| byte == 0).skip(1).skip_while(|part| part.is_empty());
    Some(super::words(parts.take(u32::from_ne_bytes(*count) as usize)))
}

fn process_arguments(pid: i32, buffer: Option<&mut [u8]>) -> Option<usize> {
    let mut name = [libc::CTL_KERN, libc::KERN_PROCARGS2, pid];
    let (start, mut length) =
        buffer.map_or((ptr::null_mut(), 0), |buffer| (buffer.as_mut_ptr(), buffer.len()));
    // SAFETY: `name` has three items, and `start` is null or has room for `length` bytes.
    let status = unsafe {
        libc::sysctl(name.as_mut_ptr(), 3, start.cast(), &mut length, ptr::null_mut(), 0)
    };
    (status == 0).then_some(length)
}
