"""Put together the names of places and offices that the dictionary lacks, and so cuts anywhere."""

from caifeng.text.vocabulary import load
from caifeng.text.words import TERM, Word, rarity

_GUESSED = 0.9  # the rarity of a word that jieba made up
_RARE = 0.7
_UNCOMMON = 0.55  # as one is that jieba made up of common characters


def with_whole_names(words: list[Word]) -> list[Word]:
    endings, whole = load("phrases")["name_endings"], list[Word]()
    for word in words:
        whole.append(word)
        if word.tag != TERM and (word.text in endings or word.text[1:] in endings):
            whole[-3:] = _mended(whole[-3:])
    return whole


def _mended(words: list[Word]) -> list[Word]:
    """The last of these is a name's ending, such as 县, perhaps with a character of the name before it."""
    *earlier, last = words
    if not (earlier and _leads_to(before := earlier.pop(), last)):
        return words
    is_bare = last.text in load("phrases")["name_endings"]
    if not (is_bare or rarity(last.text) > _GUESSED):
        return words
    if len(before.text) == 1:
        return _after_a_character(earlier, before, last) if is_bare else [*earlier, _joined(before, last)]
    if not (_could_be_a_name(before) if is_bare else rarity(before.text) > _UNCOMMON):
        return words
    if _has_a_lead(before) and (len(before.text) > 2 or not is_bare):  # 从望|舒市
        lead, before = _parted(before)
        earlier.append(lead)
    return [*earlier, _joined(before, last)]


def _after_a_character(earlier: list[Word], character: Word, ending: Word) -> list[Word]:
    """道|真|自治县 and 由道|真|自治县."""
    if earlier and _leads_to(first := earlier[-1], character):
        if len(first.text) == 1:
            return [_joined(first, character, ending)]
        if len(first.text) == 2 and _has_a_lead(first):
            lead, first = _parted(first)
            return [lead, _joined(first, character, ending)]
    return [*earlier, character, ending]


def _could_be_a_name(word: Word) -> bool:
    """Unlike the verb of 报送县政府."""
    if word.tag in ("ns", "nr", "nz"):
        return rarity(word.text) > _UNCOMMON
    return rarity(word.text) > (_RARE if len(word.text) == 2 else _GUESSED)


def _has_a_lead(word: Word) -> bool:
    return word.text[0] in load("phrases")["before_names"] and rarity(word.text) > _UNCOMMON


def _leads_to(word: Word, following: Word) -> bool:
    is_plain = word.tag not in (TERM, "eng") and not word.text.isascii()
    return is_plain and word.end == following.start and word.text not in load("phrases")["before_names"]


def _parted(word: Word) -> tuple[Word, Word]:
    return Word(word.text[0], "p", word.start, word.start + 1), Word(word.text[1:], "n", word.start + 1, word.end)


def _joined(*words: Word) -> Word:
    return Word("".join(word.text for word in words), "ns", words[0].start, words[-1].end)
