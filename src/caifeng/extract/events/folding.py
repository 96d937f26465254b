"""One form of each digit, letter, space and colon. It is one character for one, unlike NFKC, so offsets hold."""

import re

# The traditional characters of the commonest keys and words, each before its simplified form.
_TRADITIONAL = (
    "時时間间點点講讲題题動动場场館馆廳厅樓楼層层覽览會会辦办舉举單单協协報报額额費费電电話话聯联絡络詢询對对"
    "歲岁齡龄師师導导員员賓宾讀读書书課课訓训賽赛樂乐劇剧藝艺術术專专學学圖图號号週周禮礼開开於于將将為为請请"
    "簡简紹绍內内備备註注稱称華华區区預预約约與与參参組组機机構构壇坛論论體体驗验閉闭標标結结張张陳陈劉刘黃黄"
    "楊杨趙赵吳吴孫孙鄭郑謝谢"
)
# Chinese commas and stops stay as they are, since they divide clauses and ASCII ones in English may not.
_FOLDED = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code) not in "，；！？"}
_FOLDED |= dict.fromkeys(map(ord, "\u3000\xa0\u2002\u2003\u2009\u200b\ufeff\ufe0f\r"), ord(" "))
_FOLDED |= str.maketrans("∶︰﹕丨│–－〜" + _TRADITIONAL[::2], ":::||--~" + _TRADITIONAL[1::2])
_FOLDABLE = re.compile(f"[{''.join(map(chr, _FOLDED))}]+")
_ASCII_COMMA = re.compile(",(?:(?<=[\u4e00-\u9fff],)|(?=[\u4e00-\u9fff]))")
# Entities of pages that escape twice, and the breaks in a date whose every number had its own tag.
_FALSE_GAP = re.compile(
    r"&(?:nb|en|em)sp;|\n(?:(?<=\d\n)(?=[年月日](?![期程]))|(?<=[年月]\n)(?=\d\d?\s?[月日])|(?<=午\n)(?=\d\d?[:：]))"
)


def fold(text: str) -> str:
    text = _FALSE_GAP.sub(lambda match: " " * len(match[0]), _ASCII_COMMA.sub("，", text))
    return _FOLDABLE.sub(lambda match: match[0].translate(_FOLDED), text)


def squeeze(word: str) -> str:
    """The form in which a folded word is looked up."""
    return word.replace(" ", "").lower()
