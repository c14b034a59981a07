//! Brace expansion: `{a,b}/c` stands for `a/c` and `b/c`.

const MAX_WORDS: usize = 64;
const MAX_STEPS: usize = 256;

/// A byte of a word, and whether it is unquoted.
pub(super) type Letter = (u8, bool);

/// The words that `word` stands for, unless they are too many.
pub(super) fn expand(word: Vec<Letter>) -> Option<Vec<Vec<u8>>> {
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
