//! A project's remote, in one spelling and without its credentials.

use std::path::Path;

use workdir_core::Request;

use crate::git_config::{self, Variables};

/// The remote of a git folder, as `git remote get-url` would give it.
pub(super) fn read(git_dir: &Path, variables: Variables) -> Option<String> {
    let request = Request::new(git_dir).with_vars(variables);
    let own = git_config::read(&git_dir.join("config"), Some(git_dir), &request)?;
    let url = url_in(&own)?;
    let mut configs = git_config::outside_repo(Some(git_dir), &request);
    configs.push(own);
    normalize(&String::from_utf8_lossy(&rewritten(&url, &configs)))
}

/// Applies the longest `url.BASE.insteadOf` that starts the URL.
fn rewritten(url: &[u8], configs: &[gix_config::File]) -> Vec<u8> {
    let (mut longest, mut rewritten) = (None, url.to_vec());
    for section in configs.iter().filter_map(|config| config.sections_by_name("url")).flatten() {
        let Some(base) = section.header().subsection_name().map(|base| base.to_vec()) else {
            continue;
        };
        for start in section.values("insteadOf") {
            if url.starts_with(&start) && Some(start.len()) > longest {
                longest = Some(start.len());
                rewritten = [&base[..], &url[start.len()..]].concat();
            }
        }
    }
    rewritten
}

/// The URL of `origin`, or else of the only remote.
fn url_in(config: &gix_config::File) -> Option<Vec<u8>> {
    let remotes = config.sections_by_name("remote")?.filter_map(|section| {
        Some((
            section.header().subsection_name()?.to_vec(),
            section.values("url").into_iter().next()?,
        ))
    });
    let remotes: Vec<_> = remotes.collect();
    let only = remotes.first().filter(|first| remotes.iter().all(|(name, _)| *name == first.0));
    let (_, url) = remotes.iter().find(|(name, _)| name == b"origin").or(only)?;
    Some(url.to_vec())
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
    let (address, query) = rest.split_once(['?', '#']).unwrap_or((rest, ""));
    // An `@` there may end a password, whose start would then pass for the host.
    if query.contains('@') {
        return None;
    }
    let (authority, path) = address.split_once(if has_scheme { '/' } else { ':' })?;
    let host = authority.rsplit('@').next()?;
    let is_port = |port: &str| port.bytes().all(|byte| byte.is_ascii_digit());
    let host =
        host.rsplit_once(':').filter(|(_, port)| is_port(port)).map_or(host, |(host, _)| host);
    let path = path.trim_matches('/');
    let path = path.strip_suffix(".git").unwrap_or(path).trim_end_matches('/');
    // What is not plainly a host and a path may hold a secret. One letter is a drive.
    let is_plain = |text: &str, also: &str| {
        text.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c) || also.contains(c))
    };
    let is_host = is_plain(host, if host.starts_with('[') { "[:]" } else { "" });
    if host.len() < 2 || !is_host || path.is_empty() || !is_plain(path, "/~%+") {
        return None;
    }
    Some(format!("{}/{path}", host.to_lowercase()))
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
            "https://ada:sec:re@t@forge.test/ada/kiln/",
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
            "https://ada:se/c:r#e@t@forge.test/ada/kiln/",
            "https://forge.test/o/r?user=a@b.c/x&token=secret",
            "ext::sshpass -p secret ssh forge.test %S r",
            "ada:secret@forge.test:ada/kiln",
        ] {
            assert_eq!(normalize(url), None, "{url}");
        }
    }
}
