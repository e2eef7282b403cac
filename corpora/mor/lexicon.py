"""Facts about languages that a UD-style %mor tier omits, keyed by ISO 639-3 code."""

LANGUAGES_WITHOUT_INFINITIVE = frozenset(
    {"cmn", "ind", "jpn", "khm", "kor", "lao", "msa", "nan", "tha", "tur", "vie", "yue", "zho"}
)
"""Their treebanks have no VerbForm=Inf, so `Inf` in %mor is always the default value."""

_CHINESE_INTERROGATIVES = """
    谁 誰 什么 什麼 甚麼 啥 哪 哪个 哪個 哪里 哪裡 哪儿 哪兒 哪些 怎么 怎麼 怎样 怎樣 为什么 為什麼
    多少 乜 乜嘢 咩 邊 邊個 邊度 點 點解 點樣 幾時"""
_INTERROGATIVES = {
    "dan": "hvad hvem hvilken hvor hvordan hvorfor hvornår",
    "deu": """wann warum was welcher wer weshalb weswegen wie wieso wieviel wo wobei wodurch wofür
        wogegen woher wohin womit wonach woran worauf woraus worin worüber worum wovon wovor
        wozu""",
    "eng": "how what whatever when where which whichever who whoever whom whose why",
    "fra": "combien comment lequel où pourquoi quand que quel qui quoi",
    "heb": "איזה איך איפה כמה לאן למה מה מי מתי",
    "ind": "apa bagaimana berapa kapan kenapa mana mengapa siapa",
    "ita": "che chi come cosa dove perché quale quando quanto",
    "jpn": "いつ だれ どう どこ どちら どっち どれ なぜ なに なん 何 何処 何故 何時 何れ 如何 誰",
    "kor": "누구 누가 무엇 뭐 어디 어떻게 언제 왜",
    "nld": "hoe hoeveel waar waarom wanneer wat welk wie",
    "nor": "hva hvem hvilken hvor hvordan hvorfor når",
    "por": "como onde porquê qual quando quanto que quem quê",
    "spa": "adónde cuál cuándo cuánto cómo dónde quién qué",
    "swe": "hur när vad var varför vart vem vilken",
    "tur": "hangi hangisi kaç kim nasıl ne neden nere nerede niye niçin",
    **dict.fromkeys(("cmn", "yue", "zho"), _CHINESE_INTERROGATIVES),
}
_NEGATIONS = {
    "dan": "ikke",
    "deu": "nicht nich",
    "eng": "not",
    "fra": "ne pas",
    "heb": "לא",
    "ind": "bukan tidak",
    "ita": "non",
    "kor": "못 안",
    "nld": "niet",
    "nor": "ikke",
    "por": "não",
    "spa": "no",
    "swe": "inte",
    "tur": "değil",
    **dict.fromkeys(("cmn", "yue", "zho"), "不 没 沒 别 別 唔"),
}
INTERROGATIVES = {code: frozenset(lemmas.split()) for code, lemmas in _INTERROGATIVES.items()}
NEGATIONS = {code: frozenset(lemmas.split()) for code, lemmas in _NEGATIONS.items()}
