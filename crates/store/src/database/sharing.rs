use std::path::Path;

/// How processes share a database.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    /// Any number on one machine, through shared memory.
    Shared,
    /// One owns it. This needs no shared memory, which network filesystems lack.
    Exclusive,
}

impl Sharing {
    /// What the filesystem that holds `path` allows.
    pub fn for_path(path: &Path) -> Self {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        match path
            .ancestors()
            .find_map(|path| nix::sys::statfs::statfs(path).ok())
        {
            Some(filesystem) if is_networked(&filesystem) => Self::Exclusive,
            _ => Self::Shared,
        }
    }
}

#[cfg(target_os = "linux")]
fn is_networked(filesystem: &nix::sys::statfs::Statfs) -> bool {
    // Most of the numbers are from `stat.c` in GNU coreutils.
    const NETWORKED: &[u32] = &[
        0x0000_6969, // NFS
        0x0BD0_0BD0, // Lustre
        0x4750_4653, // GPFS
        0x1983_0326, // BeeGFS
        0x00C3_6400, // Ceph
        0xAAD7_AAEA, // PanFS
        0x1803_1977, // WekaFS
        0x2003_0528, // OrangeFS
        0x5346_414F, // OpenAFS
        0x6B41_4653, // kAFS
        0x0000_517B, // SMB
        0xFE53_4D42, // SMB2
        0xFF53_4D42, // CIFS
        0x0102_1997, // 9P
        0x0116_1970, // GFS2
        0x7461_636F, // OCFS2
        0xBEEF_DEAD, // StorNext
        0xA501_FCF5, // VxFS, which may be clustered
        0x6163_6673, // ACFS
        0x0131_11A8, // IBRIX
        0x7375_7245, // Coda
        0x0000_564C, // NCP
        0xBACB_ACBC, // vmhgfs, VMware's shared folders
        0x786F_4256, // vboxsf, VirtualBox's
        0x7C7C_6673, // prl_fs, Parallels'
        0x6573_5546, // FUSE, which carries GlusterFS, sshfs and others
    ];
    NETWORKED.contains(&(filesystem.filesystem_type().0 as u32))
}

#[cfg(not(target_os = "linux"))]
fn is_networked(filesystem: &nix::sys::statfs::Statfs) -> bool {
    ["nfs", "smbfs", "afpfs", "webdav", "macfuse", "fusefs"]
        .contains(&filesystem.filesystem_type_name())
}
