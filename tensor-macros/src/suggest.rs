//! Finds the word that a typing mistake was meant to be.

/// The candidate closest to `word`, if one is close enough to be a slip.
pub(crate) fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let allowed = (word.chars().count() / 3).max(1);
    let distances = candidates.into_iter().filter(|&candidate| candidate != word).map(|candidate| {
        let same_letters = candidate.to_lowercase() == word.to_lowercase();
        (if same_letters { 0 } else { strsim::osa_distance(word, candidate) }, candidate)
    });
    distances.filter(|&(distance, _)| distance <= allowed).min_by_key(|&(distance, _)| distance).map(|(_, word)| word)
}
