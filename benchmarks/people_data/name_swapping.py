"""New names for a document's people and things, so that a model cannot learn the old ones."""

import importlib
import pkgutil
import random
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import accumulate

import faker.providers.person
from nicknames import NickNamer

from mentionary import Document, Entry, Lexicon
from mentionary.dialogue.english import ENDEARMENTS, RELATIONS, TITLES, plain, stated_gender
from mentionary.dialogue.names import Fit, Name
from mentionary.dialogue.people.tagger import Gazetteer, Tag
from mentionary.training.dialogue.people.annotated import Annotated

SLOT = re.compile(r"\b(Firm|Product|Place|System|Drug|Kind|Topic)\d\b")
_CAPITALISED = r"\b[A-Z][a-z]+\b"
_LATIN = re.compile(r"[A-Z][a-zà-ž]+")
# Model-written, like the conversations that they go into.
_THINGS = {
    "Firm": "Google Microsoft Siemens Airbus Oracle Stripe Zoom Boeing Nestle Tesco Barclays Cisco "
    "Deloitte Nokia Pfizer Vodafone Adobe Intel Lidl Maersk Spotify Twilio Shopify Atlassian Uber "
    "Ofcom Unilever Bosch Samsung Verizon Zendesk Snowflake Cloudflare HSBC IBM DHL Ikea Equinor "
    "Akamai Asana Auth0 Avaya Canva Citrix Figma Fastly Fujitsu Garmin Gartner Hitachi Hubspot "
    "Intuit Klarna Lenovo Logitech Miro Monzo Nvidia Optus Palantir Qualys Revolut Roku Rubrik "
    "Salesforce Sonos Splunk Telstra Toshiba Trello Veeam Venmo Vercel Xero Zapier Zoho Zscaler "
    "Acer Aviva Ofsted",
    "Topic": "connection signal price warranty manual screen cable password network order invoice "
    "problem noise update settings schedule delivery account battery link picture sound volume lid "
    "power temperature timer fee plan address line call pressure message code receipt remote cover",
    "Place": "Leeds Denver Osaka Lisbon Nairobi Utrecht Tampa Perth Cork Lyon Pune Ohio Kent "
    "Bergen "
    "Reading Slough Austin Quebec Bavaria Manila Dundee Fresno Gdansk Luton Tucson Malmo Basel",
    "System": "Jira Slack Kafka Redis Grafana Excel Outlook Docker Kubernetes Falcon Atlas Phoenix "
    "Orion Heron Condor Mercury Nimbus Beacon Compass Vault Otter Lynx Cobalt Granite Pelican "
    "Sentry Airflow Tableau Notion Terraform Osprey Puffin Meridian Horizon Maple Titan Badger",
    "Drug": "metformin warfarin ibuprofen sertraline lisinopril amoxicillin Lipitor Prozac insulin",
}
_KINDS = dict(
    pair.split(":")
    for pair in "webcam:Web printer:Print router:Route speaker:Speak watch:Watch scanner:Scan "
    "heater:Heat blender:Blend phone:Phone lamp:Lamp lock:Lock tablet:Tab drill:Drill mower:Mow "
    "charger:Charge vacuum:Vac thermostat:Therm keyboard:Key dryer:Dry bike:Bike pump:Pump "
    "fridge:Chill headset:Head doorbell:Door projector:Beam toaster:Toast amplifier:Amp".split()
)
_SYLLABLES = "ver tal nex zor lum qua tri vex sol dyn cor vel syn pro alt op ten ax cal mer".split()
_ENDINGS = "ix ify tech ex on ly ware io ent corp soft ium ra gen tel com base works net co".split()
_STEMS = "Air Sky Home Pro Nova Swift Eco Smart Terra Volt Echo Flex Max Sun Turbo Zen Aqua".split()
_PARTS = "Link Jet Box Pad Station Drive Mate Wave Dock View Flow Book Pod Guard Point Core".split()


def _locales() -> Iterator[tuple[str, dict[int, list[str]]]]:
    """Faker's names in Latin letters. 1 is masculine, -1 feminine and 0 a surname."""
    fields = {
        1: ["first_names_male", "first_romanized_names_male"],
        -1: ["first_names_female", "first_romanized_names_female"],
        0: ["last_names", "last_romanized_names"],
    }
    for module in pkgutil.iter_modules(faker.providers.person.__path__):
        provider = importlib.import_module(f"faker.providers.person.{module.name}").Provider
        lists = {key: [getattr(provider, name, ()) for name in fields[key]] for key in fields}
        yield (
            module.name,
            {
                key: sorted(
                    {
                        n
                        for names in each
                        if not isinstance(names, property)
                        for n in names
                        if _LATIN.fullmatch(n)
                    }
                )
                for key, each in lists.items()
            },
        )


def build_gazetteer() -> Gazetteer:
    """Faker's names, and their nicknames. A name's gender is the mean of the locales' votes."""
    votes: defaultdict[str, list[int]] = defaultdict(list)
    surnames = set()
    for locale, names in _locales():
        surnames.update(map(plain, names[0]))
        weight = 3 if locale in ("en_US", "en_GB") else 1
        for gender in (1, -1):
            for name in names[gender]:
                votes[plain(name)] += [gender] * weight
    for nickname, formal in NickNamer().canonical_lookup.items():
        known = [vote for name in sorted(formal) for vote in votes.get(name, ())]
        if known and nickname not in votes and nickname.isalpha():
            votes[nickname] = [*known, 0]
    genders = {name: round(sum(v) / (len(v) + 0.3), 1) for name, v in sorted(votes.items())}
    return Gazetteer(genders, frozenset(surnames))


class NameSwapper:
    """Draws new names for each document, of the gender that the labels show."""

    def __init__(self, corpus: Iterable[Annotated], gazetteer: Gazetteer, seed: int) -> None:
        self._rng = random.Random(seed)
        self._gazetteer = gazetteer
        self._everyday: Counter[str] = Counter()
        for annotated in corpus:
            self._everyday.update(re.findall(r"\b[a-z]+\b", annotated.document.text))
        locales = {
            locale: names for locale, names in _locales() if min(map(len, names.values())) > 9
        }
        short = {*NickNamer().canonical_lookup}
        sure = {n: g for n, g in gazetteer.first_names.items() if abs(g) > 0.6 and n in short}
        nicknames, words = (
            {
                gender: [n.title() for n, g in sure.items() if g * gender > 0 and keep(n)]
                for gender in (1, -1)
            }
            | {0: locales["en_GB"][0]}
            for keep in (str.isalpha, lambda name: self._everyday[name] and len(name) > 2)
        )
        # Half are English, and some of those are everyday words too, as Will and Grace are.
        self._pools = [*locales.values(), *[locales["en_US"], locales["en_GB"]] * 16]
        self._pools += [nicknames] * 8 + [words] * 8

    def swap(self, annotated: Annotated) -> Annotated:
        """The document and its cast, with the names of everyone in it changed throughout."""
        document, cast = annotated.document, annotated.cast
        genders: Counter[str] = Counter({e.id: 9 * stated_gender(e.pronouns) for e in cast})
        names = defaultdict(list)
        for mention in document.mentions:
            for entity in mention.entities:
                genders[entity.id] += stated_gender(mention.text)
                names[entity.id] += [mention.text] * (mention.type == str(Tag.NAME))
        for turn, chain in zip(document.turns, annotated.speakers, strict=False):
            names[chain] += turn.speakers * bool(chain)
        new: dict[str, str] = {}
        for chain, said in names.items():
            listed = cast.get(chain)
            full = listed.name if listed else max(said, key=len, default="")
            new = self._new_words(full, genders[chain]) | new
            for name in said:
                is_nickname = Name.parse(name).fit(Name.parse(full)) == Fit.NICKNAME
                if is_nickname and name.isalpha() and (first := new.get(full.split()[0])):
                    new.setdefault(name, first[: self._rng.choice([3, 4])])

        def rename(text: str) -> str:
            return re.sub(_CAPITALISED, lambda word: new.get(word[0], word[0]), text)

        renamed = rewrite(document, _CAPITALISED, rename)
        turns = [replace(t, speakers=list(map(rename, t.speakers))) for t in renamed.turns]
        things = {slot[0]: self._thing(slot[1]) for slot in SLOT.finditer(document.text)}
        for slot in [slot for slot in things if slot.startswith("Kind")]:
            if self._rng.random() < 0.8:  # a product's name often hints at what it is
                things[f"Product{slot[-1]}"] = self._rng.choice(_STEMS) + _KINDS[things[slot]]
        renamed = rewrite(replace(renamed, turns=turns), SLOT.pattern, things.__getitem__)
        entries = (Entry(rename(entry.name), entry.type, entry.id) for entry in cast)
        return replace(annotated, document=renamed, cast=Lexicon(entries))

    def _new_words(self, name: str, gender: int) -> dict[str, str]:
        if Name.parse(name).owner:
            return {}
        pool, new = self._rng.choice(self._pools), {}
        for position, word in enumerate(re.findall(_CAPITALISED, name)):
            lower = word.lower()
            usual = self._gazetteer.first_names.get(lower)
            is_plain = self._everyday[lower] > 1 and usual is None and not position
            if lower in (*TITLES, *RELATIONS, *ENDEARMENTS) or is_plain:
                continue
            if position or usual is None:
                new[word] = self._rng.choice(pool[0])
            elif gender or abs(usual) > 0.5:
                new[word] = self._rng.choice(pool[1 if (gender or usual) > 0 else -1])
        return new

    def _thing(self, kind: str) -> str:
        pick = self._rng.choice
        if kind in ("Kind", "Topic"):
            return pick(list(_KINDS) if kind == "Kind" else _THINGS[kind].split())
        coined = (pick(_SYLLABLES) + pick(["", "a", "i", "o"]) + pick(_ENDINGS)).title()
        if kind == "Product":
            joined = pick(_STEMS) + pick([pick(_PARTS), pick(_PARTS).lower(), f" {pick(_PARTS)}"])
            model = pick(
                ["", "", "", f" {pick(range(2, 10))}", f" {pick(range(1, 10))}00", " Pro", " X2"]
            )
            return pick([joined, joined, coined, pick(_THINGS["System"].split())]) + model
        if self._rng.random() < 0.6:
            return pick(_THINGS[kind].split())
        if kind == "Place":
            return pick(_SYLLABLES).title() + pick(["ton", "ford", "don", "ville", "bury", "field"])
        return pick(_SYLLABLES) + pick(["azine", "opril", "amab"]) if kind == "Drug" else coined


def rewrite(document: Document, pattern: str, replacement: Callable[[str], str]) -> Document:
    """Replace a pattern in the text, and move the turns and mentions along.

    A mention of which nothing is left is dropped.
    """
    matches = list(re.finditer(pattern, document.text))
    ends = [match.end() for match in matches]
    shifts = list(accumulate((len(replacement(m[0])) - len(m[0]) for m in matches), initial=0))
    text = re.sub(pattern, lambda match: replacement(match[0]), document.text)

    def moved(offset: int) -> int:
        return offset + shifts[bisect_left(ends, offset + 1)]

    turns = [replace(turn, start=moved(turn.start), end=moved(turn.end)) for turn in document.turns]
    spans = ((mention, moved(mention.start), moved(mention.end)) for mention in document.mentions)
    mentions = [replace(m, start=a, end=b, text=text[a:b]) for m, a, b in spans if a < b]
    return replace(document, text=text, turns=turns, mentions=mentions)
