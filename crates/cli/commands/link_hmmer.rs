//! `malleus link-hmmer`

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use malleus_engine::Monitor;

use crate::hmmer;
use crate::options::Session;

#[derive(clap::Args)]
pub struct Arguments {
    /// Where the links go; put it first on PATH
    folder: PathBuf,
}

pub fn run(Arguments { folder }: &Arguments, session: &Session) -> Result<()> {
    let program = std::env::current_exe()?;
    let links: Vec<_> = hmmer::names().iter().map(|name| folder.join(name)).collect();
    if let Some(foreign) =
        links.iter().find(|link| link.symlink_metadata().is_ok() && !is_ours(link, &program))
    {
        bail!("{} is not a link to malleus, so nothing was changed; name another folder", foreign.display());
    }
    let link_all = || {
        fs::create_dir_all(folder)?;
        // A rename replaces a link without a moment in which a running pipeline would miss it.
        let staging = tempfile::tempdir_in(folder)?;
        let staged = staging.path().join("link");
        links.iter().try_for_each(|link| symlink(&program, &staged).and_then(|()| fs::rename(&staged, link)))
    };
    link_all().map_err(|cause| anyhow!("cannot make links in {}: {cause}", folder.display()))?;
    session.terminal.note(&format!("made {} links; put {} first on PATH", links.len(), folder.display()));
    Ok(())
}

/// Whether a path is a link to this program, or to a Malleus that was installed elsewhere.
fn is_ours(link: &Path, program: &Path) -> bool {
    link.read_link().is_ok_and(|target| target == program || target.ends_with("malleus"))
}
