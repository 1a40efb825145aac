//! What the binary can say about itself: completions, manual pages and licences.

use anyhow::{Context, Result};
use clap_complete::Shell;

pub const LICENSES: &str = concat!(
    include_str!("../../LICENSE"),
    "\n",
    include_str!("../../docs/notices.txt")
);

pub fn completions(mut root: clap::Command, shell: Shell) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut root, "evaluate", &mut script);
    script
}

pub fn page(root: clap::Command, command: Option<&str>) -> Result<Vec<u8>> {
    let mut root = root.disable_help_subcommand(true);
    root.build();
    let command = match command {
        Some(name) => root
            .find_subcommand(name)
            .with_context(|| format!("`{name}` is not a command; see evaluate --help"))?
            .clone(),
        None => root,
    };
    let mut page = Vec::new();
    clap_mangen::Man::new(command).render(&mut page)?;
    Ok(page)
}
