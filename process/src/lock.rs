//! A lock that processes share by its name. The system frees it when its process ends, however it ends.

pub struct MachineLock {
    /// An abstract socket is also seen by other users, and by a service that has its own /tmp.
    #[cfg(target_os = "linux")]
    _socket: std::os::unix::net::UnixDatagram,
    /// The file is in the user's own temporary folder, so other users do not see it.
    #[cfg(not(target_os = "linux"))]
    _file: std::fs::File,
}

impl MachineLock {
    /// `None` if the lock is held already.
    #[cfg(target_os = "linux")]
    pub fn try_take(name: &str) -> Option<Self> {
        use std::os::linux::net::SocketAddrExt;
        use std::os::unix::net::{SocketAddr, UnixDatagram};

        Some(Self { _socket: UnixDatagram::bind_addr(&SocketAddr::from_abstract_name(name).ok()?).ok()? })
    }

    /// `None` if the lock is held already.
    #[cfg(not(target_os = "linux"))]
    pub fn try_take(name: &str) -> Option<Self> {
        let name = name.replace(|each: char| !each.is_ascii_alphanumeric(), "-") + ".lock";
        let file =
            std::fs::File::options().create(true).truncate(false).write(true).open(std::env::temp_dir().join(name));
        file.ok().filter(|file| file.try_lock().is_ok()).map(|_file| Self { _file })
    }
}
