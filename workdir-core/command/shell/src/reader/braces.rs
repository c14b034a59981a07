//! Brace expansion: `{a,b}/c` stands for `a/c` and `b/c`.

use super::syntax::is_in_name;

const MAX_WORDS: usize = 64;
const MAX_STEPS: usize = 256;
const MAX_LENGTH: usize = workdir_core::paths::MAX_PATH;

/// A byte of a word, and whether it is an unquoted brace or comma.
type Letter = (u8, bool);

/// Where the first brace is, if the word may have a list or a range such as `{1..3}`. `marks` are
/// the places of its unquoted braces and commas.
pub(super) fn start(text: &[u8], marks: &[usize]) -> Option<usize> {
    let first = marks.iter().position(|&mark| text[mark] == b'{')?;
    let has_comma = marks[first..].iter().any(|&mark| text[mark] == b',');
    (has_comma || has_range(text, marks)).then_some(marks[first])
}

fn has_range(text: &[u8], marks: &[usize]) -> bool {
    marks.windows(2).any(|pair| match &text[pair[0]..=pair[1]] {
        [b'{', inside @ .., b'}'] => inside.windows(2).any(|pair| pair == b".."),
        _ => false,
    })
}

/// Whether it matters that bash expands braces first, as it does for `{~,a}` and `$A{b,c}`.
pub(super) fn changes_expansions(source: &[u8]) -> bool {
    let name_meets_list = source.split(|&byte| byte == b'$').skip(1).any(|after| {
        let name = after.iter().take_while(|&&byte| is_in_name(byte)).count();
        matches!((name, after.get(name)), (1.., Some(b'{')) | (_, Some(b',' | b'}')))
    });
    name_meets_list || source.iter().skip(1).any(|&byte| byte == b'~')
}

/// The words that `text` stands for, if they are few and certain.
pub(super) fn expand(text: &[u8], marks: &[usize]) -> Option<Vec<Vec<u8>>> {
    // Bash may pair a brace that is left over with an earlier one.
    let count = |brace| marks.iter().filter(|&&mark| text[mark] == brace).count();
    if text.len() > MAX_LENGTH || has_range(text, marks) || count(b'}') > count(b'{') {
        return None;
    }
    let mut word: Vec<Letter> = text.iter().map(|&byte| (byte, false)).collect();
    for &mark in marks {
        word[mark].1 = true;
    }
    let (mut words, mut waiting) = (Vec::new(), vec![word]);
    for _ in 0..MAX_STEPS {
        let Some(word) = waiting.pop() else { return Some(words) };
        let Some(marks) = first_list(&word) else {
            if !word.is_empty() {
                words.push(word.iter().map(|(byte, _)| *byte).collect());
            }
            continue;
        };
        if words.len() + waiting.len() + marks.len() > MAX_WORDS {
            return None;
        }
        let (before, after) = (&word[..*marks.first()?], &word[marks.last()? + 1..]);
        for pair in marks.windows(2).rev() {
            waiting.push([before, &word[pair[0] + 1..pair[1]], after].concat());
        }
    }
    None
}

/// Where the braces and commas of the first outermost list are.
fn first_list(word: &[Letter]) -> Option<Vec<usize>> {
    let (mut open, mut lists) = (Vec::<Vec<usize>>::new(), Vec::new());
    for (index, letter) in word.iter().enumerate() {
        match (letter, open.last_mut()) {
            ((b'{', true), _) => open.push(vec![index]),
            ((b',', true), Some(marks)) => marks.push(index),
            ((b'}', true), Some(marks)) => {
                marks.push(index);
                lists.extend(open.pop().filter(|marks| marks.len() > 2));
            }
            _ => {}
        }
    }
    lists.into_iter().min()
}
