//! A project's remote, in one spelling and without its credentials.

use std::path::Path;

use crate::git_dir::read_config;

/// `origin` in the git config at `path`, or else its only remote.
pub(super) fn in_config(path: &Path) -> Option<String> {
    let config = read_config(path)?;
    let remotes = config.sections_by_name("remote")?.filter_map(|section| {
        Some((
            section.header().subsection_name()?.to_vec(),
            section.values("url").into_iter().next()?,
        ))
    });
    let remotes: Vec<_> = remotes.collect();
    let only = remotes.first().filter(|first| remotes.iter().all(|(name, _)| *name == first.0));
    let (_, url) = remotes.iter().find(|(name, _)| name == b"origin").or(only)?;
    normalize(&String::from_utf8_lossy(url))
}

/// `host/owner/name` for a URL or for `user@host:path`. A local path has no such form.
pub fn normalize(url: &str) -> Option<String> {
    let url = url.trim();
    let (has_scheme, rest) = match url.split_once("://") {
        Some(("file", _)) => return None,
        Some((_, rest)) => (true, rest),
        None if url.starts_with(['/', '.', '~', '\\']) => return None,
        None => (false, url),
    };
    // A password may hold any character, so all that comes before the last `@` goes.
    let rest = rest.rsplit('@').next()?.split(['?', '#']).next()?;
    let (host, path) = rest.split_once(if has_scheme { '/' } else { ':' })?;
    let is_port = |port: &str| port.bytes().all(|byte| byte.is_ascii_digit());
    let host =
        host.rsplit_once(':').filter(|(_, port)| is_port(port)).map_or(host, |(host, _)| host);
    let path = path.trim_matches('/');
    let path = path.strip_suffix(".git").unwrap_or(path).trim_end_matches('/');
    // One letter before a colon is a drive.
    (host.len() > 1 && !host.contains('/') && !path.is_empty())
        .then(|| format!("{}/{path}", host.to_lowercase()))
}

#[cfg(test)]
mod tests {
    use super::normalize;

    #[test]
    fn every_spelling_gives_one_name_and_no_secret() {
        for url in [
            "git@forge.test:ada/kiln.git",
            "forge.test:/ada/kiln",
            "ssh://git@Forge.test:2222/ada/kiln.git/",
            "https://ada:se/c:r#e@t@forge.test/ada/kiln/",
            "https://forge.test/ada/kiln.git?token=secret",
        ] {
            assert_eq!(normalize(url).as_deref(), Some("forge.test/ada/kiln"), "{url}");
        }
        for url in [
            "/srv/kiln.git",
            "../a:b",
            "file:///srv/kiln",
            "C:/kiln",
            "kiln",
            "https://a:secret@host",
        ] {
            assert_eq!(normalize(url), None, "{url}");
        }
    }
}
