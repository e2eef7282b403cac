"""CHAT roles, and the English and German role names and speaker labels that stand for them."""

import re
from typing import Literal

type RoleGroup = Literal["adult", "child", "other"]

# Each role, with its other names and its conventional speaker codes.
_CHILD_ROLES = {
    "Target_Child": "chi targetchild zielkind fokuskind",
    "Child": "children kid baby infant toddler pupil son daughter ki kin kind kinder "
    "kleinkind säugling schüler schülerin sohn tochter",
    "Sibling": "sib geschwister geschwisterkind",
    "Brother": "bro bruder",
    "Sister": "sis schwester",
    "Cousin": "cou cousine kusine",
    "Playmate": "peer spielkamerad spielkameradin",
    "Boy": "junge bub",
    "Girl": "mädchen",
    "Teenager": "teen jugendlicher jugendliche",
}
_ADULT_ROLES = {
    "Mother": "mot mom mum mommy mummy mutter mut mu mama mami mutti",
    "Father": "fat dad daddy vater vat va papa papi vati",
    "Grandmother": "grm gma grandma granny großmutter oma omi",
    "Grandfather": "grf gpa grandpa grandad großvater opa opi",
    "Aunt": "aun auntie tante",
    "Uncle": "unc onkel",
    "Adult": "adu adults parent parents woman erwachsener erwachsene erw eltern elternteil "
    "frau mann",
    "Caretaker": "caregiver carer nanny bezugsperson betreuer betreuerin tagesmutter",
    "Investigator": "inv exp obs researcher interviewerin untersucher untersucherin forscher "
    "forscherin versuchsleiter versuchsleiterin testleiter testleiterin beobachter beobachterin",
    "Teacher": "tea educator lehrer lehrerin lehrkraft lehrperson erzieher erzieherin",
    "Therapist": "therapeut therapeutin logopäde logopädin",
    "Doctor": "arzt ärztin",
    "Babysitter": "babysitterin",
    **dict.fromkeys(("Target_Adult", "Interviewer", "Experimenter", "Observer", "Clinician"), ""),
    **dict.fromkeys(("Nurse", "Housekeeper", "Camera_Operator", "Justice", "Attorney"), ""),
}
_NON_PERSON_ROLES = {
    "Media": "tv radio fernseher",
    "Environment": "env umgebung",
    "Toy": "spielzeug",
    "Group": "gruppe",
    "Text": "",
    "Non_Human": "",
}
# These count as adults where a source declares them as roles. As a label, as in `Speaker 1`, they
# say nothing about the speaker's age.
_GENERIC_ROLES = (
    *("Participant", "Speaker", "Subject", "Informant", "Partner", "Relative", "Friend", "Visitor"),
    *("Family_Friend", "Student", "Male", "Female", "Host", "Guest", "Leader", "Member", "Patient"),
    *("Narrator", "Audience", "Unidentified", "Uncertain", "Other", "Playrole", "Lena"),
)
_GROUPS: dict[str, RoleGroup] = {
    **dict.fromkeys(_CHILD_ROLES, "child"),
    **dict.fromkeys((*_ADULT_ROLES, *_GENERIC_ROLES), "adult"),
    **dict.fromkeys(_NON_PERSON_ROLES, "other"),
}
_UMLAUT_DIGRAPHS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
# A remark in brackets, a number or letter as in `Kind 2` and `Kind_B`, or a gender suffix.
_QUALIFIER = re.compile(r"\(.*\)|\d+|[\s_-][a-z]$|(?<=\w)[*:/_]-?in$")


def _make_lookup_key(name: str) -> str:
    return re.sub(r"[\W_]", "", _QUALIFIER.sub("", name.casefold().translate(_UMLAUT_DIGRAPHS)))


_ROLE_BY_LABEL = {
    _make_lookup_key(name): role
    for role, names in (_CHILD_ROLES | _ADULT_ROLES | _NON_PERSON_ROLES).items()
    for name in (role, *names.split())
}
_ROLE_BY_NAME = _ROLE_BY_LABEL | {_make_lookup_key(role): role for role in _GENERIC_ROLES}


def normalise_role(role: str, speaker: str = "") -> str:
    """Return the CHAT role for a role name or, if `role` is empty, for a speaker's code or label.

    An unknown `role` is returned in CHAT's spelling, and an unknown `speaker` gives "".
    """
    if role := role.strip():
        return _ROLE_BY_NAME.get(_make_lookup_key(role)) or re.sub(r"[\s-]+", "_", role).title()
    return _ROLE_BY_LABEL.get(_make_lookup_key(speaker.strip()), "")


def get_role_group(role: str, speaker: str = "") -> RoleGroup | None:
    """Return the group of `role`, else that of `speaker`, or None if neither is understood.

    An utterance with neither a role nor a speaker counts as an adult's.
    """
    if not role and not speaker:
        return "adult"
    return _GROUPS.get(normalise_role(role)) or _GROUPS.get(normalise_role("", speaker))
