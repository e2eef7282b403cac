"""Tests of transcripts as text: labels, numbers, time stamps, markup, subtitles, ELAN and prose."""

import pytest

from satzbau.core import InputError, corpora

TURNS = [("MOT", "wo steht das Auto ?"), ("CHI", "das Auto fährt ."), ("MOT", "hol es mal her !")]
WORDS = ["wo steht das Auto", "das Auto fährt", "hol es mal her"]
ROLES = ["Mother", "Target_Child", "Mother"]
GERMAN_LABELS = {"MOT": "Mutter", "CHI": "Zielkind"}


def format_turns(template):
    return "".join(
        template.format(n=n, code=code, lower=code.lower(), name=GERMAN_LABELS[code], text=text)
        + "\n"
        for n, (code, text) in enumerate(TURNS, 1)
    )


@pytest.mark.parametrize("title", ["", "Spielen im Garten\nDatum: 4.5.2021\n\n"])
@pytest.mark.parametrize(
    "template",
    [
        "{name}：{text}",
        *("{code}: {text}", "*{code}:\t{text}", "{code}:{text}", "{lower}: {text}"),
        *("{name}: {text}", "{name} : {text}", "{name} (leise): {text}", "{name}:\n{text}\n"),
        *("**{name}:** {text}", "- {name}: {text}", "[1.2.21, 10:1{n}] {name}: {text}"),
        *("{name}\n{text}\n", "{code}. {text}", "00{n} {name} {text}", '"{code}"\t"{text}"'),
        *("{name}: {text}\n(Kind läuft weg)", '*** File "a.cha": line {n}.\n*{code}:\t{text}\n---'),
        *("{code};;{n}.0;{n}.9;{text}", "{code},,{n}.0,{n}.9,{text}", "0{n}\xa0{code}\xa0{text}"),
        *("{code}\t{text}", "{name}\t{text}", "{code};{text}", "{code} | {text}", "{code} {text}"),
        *("[{code}] {text}", "<{name}> {text}", "{code} - {text}", "{name} - {text}"),
        *(
            "{n}. {name}: {text}",
            "{n}\t{code}\t{text}",
            "{n} {name}: {text}",
            "({n}) {code}: {text}",
        ),
        *("[00:0{n}] {code}: {text}", "00:00:0{n}.250 {name}: {text}", "{code}: [0:0{n}] {text}"),
        *(
            "{{00:0{n}}} 000{n} {code} {text}",
            "0{n}  {code}:  {text}",
            "{n} 00:0{n} {code}: {text}",
        ),
        *("{name}: {text} #00:00:0{n}-4#", "{name} (00:0{n}): {text}", "{name}  0:0{n}\n{text}\n"),
        *(
            "{n}.5\t{n}.9\t{code}\t{text}",
            "{code}\t00:0{n}\t{text}",
            "*{code}:\t{text} \x151_9\x15",
        ),
        *("*{code}:\t{text}\n%com:\tzeigt auf\n\tdas Auto", "\x1b[32m{code}:\x1b[0m {text}"),
        *("{code}: [lacht] (1.5) {text} ((dreht sich um))", "{code}: (.) {text} [geht zur Tür]"),
        "{code}\t\t00:00:0{n}.000\t{n}.0\t00:00:0{n}.900\t{n}.9\t{text}",
        "utt@{code}\t{code}\t{n}000\t{n}900\t900\t{text}\tsession.eaf\nges@{code}\t{code}\t1\t2\t1\tnickt",
        "{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{name}: {text}\n",
        "00:0{n}.000 --> 00:0{n}.900 align:start\n<v {name}>{text}</v>\n",
    ],
)
def test_label_is_speaker_and_markup_is_removed(read_file, get_rows, title, template):
    corpus = read_file("a.txt", title + format_turns(template)).corpus
    assert get_rows(corpus, "words role terminator") == list(zip(WORDS, ROLES, "?.!", strict=True))


@pytest.mark.parametrize("title", ["", "Beispiele\n\n"])
@pytest.mark.parametrize(
    "template",
    [
        *(
            "{n}. {text}",
            "{n}) {text}",
            "({n}) {text}",
            "[{n}] {text}",
            "{n}: {text}",
            "{n} {text}",
        ),
        *("   {n}\t{text}", "00{n} {text}", "({n}a) {text}", "{n}.{text}", "{n}0 {text}"),
        *("[00:0{n}] {text}", "00:00:0{n} {text}", "0:0{n}\n{text}", "{n}.25\t{n}.75\t{text}"),
        *("{n}. [00:0{n}] {text}", "00:0{n} - 00:1{n} {text}", "{n}.{n} {text}", "- {text}"),
        "{n}\n00:00:0{n},000 --> 00:00:0{n},900\n<i>{text}</i>\n",
    ],
)
def test_numbers_and_times_are_removed(read_file, get_rows, title, template):
    rows = get_rows(read_file("a.txt", title + format_turns(template)).corpus, "words speaker")
    assert [row for row in rows if row[0] != "Beispiele"] == [(words, "") for words in WORDS]


@pytest.mark.parametrize(
    "lines",
    [
        ["Achtung: der Zug kommt", "wir warten hier", "steig ein"],
        ["Achtung: der Zug kommt"],
        ["Achtung: der Zug kommt", "Achtung: eine Stufe", "steig ein", "setz dich", "fertig"],
        ["er sagt: komm her", "sie fragt: warum", "er sagt: darum"],
        ["3 Äpfel liegen da", "2 Birnen auch", "die essen wir"],
        ["3 Äpfel liegen da"],
        ["10:30 kommt der Bus", "wir warten hier", "steig ein"],
        ["Milch und/oder Saft", "er/sie kommt", "mit 50 km/h"],
        ["WO IST DAS AUTO", "DAS AUTO IST WEG", "HOL ES MAL HER"],
        ["Mama kommt gleich", "Papa kommt auch", "Mama ist da"],
        ["OK wir gehen", "TV ist aus", "komm jetzt"],
    ],
)
def test_plain_text_keeps_all_its_words(read_file, get_rows, lines):
    result = read_file("a.txt", "\n".join(lines))
    assert result.layouts == ("lines",)
    assert get_rows(result.corpus, "words") == get_rows(corpora.read_texts(lines).corpus, "words")


@pytest.mark.parametrize(
    ("text", "layout", "words"),
    [
        ("Lena: komm her\nOle: ich will nicht\n", "speakers", "komm her"),
        ("Achtung: der Zug\nVorsicht: die Stufe\n", "lines", "Achtung , der Zug"),
        ("7 komm her\n2 geh weg\n9 bleib da\n1 setz dich\n", "numbered", "komm her"),
        ("7 komm her\n2 geh weg\n9 bleib da\n1 setz dich\n", "counted", "komm her"),
        ("der<ART> Hund<NN>\n", "lines", "derART HundNN"),
        ("MOT\tkomm\tleise\nCHI\tnein\tlaut\n", "speakers", "komm leise"),
        ("komm her\tcome here\ngeh weg\tgo away\n", "lines", "komm her come here"),
        ("SB PRD\nSB PRD OBJ\n", "tags", "SB PRD"),
        ("komm her\n" * 9000 + "CHI: nein\n" + "geh weg\n" * 3000, "lines", "komm her"),
    ],
    ids=lambda value: value[:20],
)
def test_ambiguous_file_names_the_layout_that_settles_it(read_file, get_rows, text, layout, words):
    with pytest.raises(InputError, match=f"--layout {layout}") as raised:
        read_file("a.txt", text)
    assert raised.value.code == "ambiguous-layout"
    assert get_rows(read_file("a.txt", text, layout=layout).corpus, "words")[0] == words


@pytest.mark.parametrize(
    "text",
    [
        "{\\rtf1\\ansi\n\\f0 das Auto fährt.\\par\n}",
        'File type = "ooTextFile"\nObject class = "TextGrid"\n',
        '<?xml version="1.0"?>\n<u who="MOT">das Auto fährt</u>\n',
        "<p>das Auto fährt</p>\n<p>hol es mal her</p>\n",
        '{"speaker": "MOT", "text": "das Auto fährt"}\n',
        '[\n  {\n    "text": "das Auto fährt"\n  }\n]\n',
        "ART\tdas\nNN\tAuto\nVVFIN\tfährt\n",
    ],
    ids=["rtf", "textgrid", "xml", "html", "json-lines", "json", "tag-column-first"],
)
def test_unsupported_format_is_not_read_as_text(read_file, text):
    with pytest.raises(InputError) as raised:
        read_file("a.txt", text)
    assert raised.value.code == "unsupported-format"


def test_recurring_names_are_speakers_without_a_role(read_file, get_rows):
    corpus = read_file(
        "a.txt", "Lena: komm\nOle: nein\nLena: doch\nFrau Berg: gut\nOle: ja\n"
    ).corpus
    assert get_rows(corpus, "speaker") == ["Lena", "Ole", "Lena", "Frau Berg", "Ole"]
    assert corpora.get_role_group(corpus.role[0], corpus.speaker[0]) is None


def test_unlabelled_line_continues_the_turn(read_file, get_rows):
    text = (
        "Mutter: Ich glaube, dass das Auto\n   in der Kiste liegt. Hol es mal!\n"
        "Kind: Da ist es.\nDas fährt aber\nschnell.\nMutter: Ja.\n"
    )
    assert get_rows(read_file("a.txt", text).corpus, "speaker words line") == [
        ("Mutter", "Ich glaube , dass das Auto in der Kiste liegt", 1),
        ("Mutter", "Hol es mal", 1),
        ("Kind", "Da ist es", 3),
        ("Kind", "Das fährt aber schnell", 4),
        ("Mutter", "Ja", 6),
    ]


def test_several_turns_on_one_line(read_file, get_rows):
    corpus = read_file("a.txt", "Mutter: Wo? Kind: Da. Mutter: Gut. Achtung: heiß!").corpus
    expected = [("Mutter", "Wo"), ("Kind", "Da"), ("Mutter", "Gut"), ("Mutter", "Achtung , heiß")]
    assert get_rows(corpus, "speaker words") == expected


def test_gat_segments_lose_their_prosody_and_keep_overlaps(read_file, get_rows):
    text = (
        "01  M:  °hh wo is_n das AUto:: hin,\n02      (0.8)\n03      <<p> das [war doch> HIER;]\n"
        "04  K:           [ich WEISS] nich-\n05      das (   ) kaPUTT=\n06  M:  =geht_s (-) noch?\n"
    )
    assert get_rows(read_file("a.txt", text).corpus, "speaker words") == [
        ("M", "wo is'n das auto hin"),
        ("M", "das war doch hier"),
        ("K", "ich weiss nich"),
        ("K", "das xxx kaputt"),
        ("M", "geht's noch"),
    ]


def test_subtitle_sentence_spans_cues_and_dash_starts_turn(read_file, get_rows):
    text = (
        "WEBVTT\n\nNOTE ein Test\n\n00:01.000 --> 00:02.000\nIch glaube,\ndass er\n\nzwei\n"
        "00:02.000 --> 00:03.000\nschläft.\n\n00:03.000 --> 00:04.000\n- [Tür knarrt] Wer?\n- 12\n"
    )
    expected = ["Ich glaube , dass er schläft", "Wer", "12"]
    assert get_rows(read_file("a.vtt", text).corpus, "words") == expected


def test_elan_export_with_a_column_per_tier(read_file, get_rows):
    text = "Begin Time - msec\tEnd Time - msec\tMOT\tCHI\tcomment\n"
    text += "1\t2\tkomm her\t\twinkt\n3\t4\t\tnein\t\n"
    result = read_file("a.txt", text)
    assert get_rows(result.corpus, "speaker words") == [("MOT", "komm her"), ("CHI", "nein")]
    assert "comment" in result.notes[0]


@pytest.mark.parametrize("title", ["", "Aufnahme vom Montag\n"])
def test_chat_file_is_read_under_any_name(read_file, make_chat, get_rows, title):
    result = read_file("a.txt", title + make_chat("*WIL:\t<da da> [/] das Auto ."))
    assert result.layouts == ("chat",)
    assert get_rows(result.corpus, "words role age") == [("das Auto", "Sister", 27.5)]


def test_table_is_read_under_any_name(read_file, get_rows):
    result = read_file("a.txt", "Sprecher\tText\nMOT\tkomm her\n")
    assert (result.layouts, get_rows(result.corpus, "words")) == (("table",), ["komm her"])


@pytest.mark.parametrize(
    "sentences",
    [
        ["Wir fahren am 3. Mai.", "Das ist der 2. Versuch.", "Sie ist 3.", "Er war 1999 da."],
        ["Dr. Berg kauft z.B. Äpfel usw. und isst ca. zwei.", "Er mag Obst usw.", "Ich nicht."],
        ["„Komm her!“ sagte er.", "Sie rief: „Nein.“", "Dann ... na ja.", "Gut?"],
        ["wo ist es ?", "da ist es .", "hol es !", "das ist ein A .", "so ."],
    ],
)
def test_prose_is_split_into_sentences(read_file, get_rows, sentences):
    result = read_file("a.txt", " ".join(sentences))
    assert (result.layouts, get_rows(result.corpus, "text")) == (("prose",), sentences)


def test_ordinals_and_abbreviations_keep_their_period(get_rows):
    corpus = corpora.read_texts(["am 3. Mai kommt z. B. Dr. Berg."]).corpus
    assert get_rows(corpus, "words") == ["am 3. Mai kommt z.B. Dr. Berg"]


def test_wrapped_prose_is_joined_within_paragraphs(read_file, get_rows):
    text = (
        "Der Ausflug\n\nAm Morgen gehen wir alle in den Kinder-\ngarten. "
        "Dort warten schon die anderen\n"
        "auf uns. Sie haben ihre Taschen und ihre\nJacken dabei.\n"
    )
    assert get_rows(read_file("a.txt", text).corpus, "words") == [
        "Der Ausflug",
        "Am Morgen gehen wir alle in den Kindergarten",
        "Dort warten schon die anderen auf uns",
        "Sie haben ihre Taschen und ihre Jacken dabei",
    ]
