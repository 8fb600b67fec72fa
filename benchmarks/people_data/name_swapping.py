"""New names for a document's people and things, so that a model cannot learn the old ones."""

import importlib
import pkgutil
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

import faker.providers.person
from nicknames import NickNamer

from benchmarks.people_data.marks import rewrite
from mentionary import Entry, Lexicon
from mentionary.dialogue.english import ENDEARMENTS, RELATIONS, TITLES, plain, stated_gender
from mentionary.dialogue.names import Fit, Name
from mentionary.dialogue.people.tagger import Gazetteer, Tag
from mentionary.training.dialogue.people.annotated import Annotated

Pool = dict[int, list[str]]  # names: 1 has the masculine, -1 the feminine and 0 the surnames
_FAKER_FIELDS = {
    1: ["first_names_male", "first_romanized_names_male"],
    -1: ["first_names_female", "first_romanized_names_female"],
    0: ["last_names", "last_romanized_names"],
}
_SMALLEST_POOL = 10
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


def _locales() -> Iterator[tuple[str, Pool]]:
    """Each of Faker's locales, with its names in Latin letters."""
    for module in pkgutil.iter_modules(faker.providers.person.__path__):
        provider = importlib.import_module(f"faker.providers.person.{module.name}").Provider
        pool = {}
        for key, fields in _FAKER_FIELDS.items():
            names = set()
            for field in fields:
                listed = getattr(provider, field, ())
                if not isinstance(listed, property):
                    names.update(filter(_LATIN.fullmatch, listed))
            pool[key] = sorted(names)
        yield module.name, pool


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
        known = []
        for name in sorted(formal):
            known += votes.get(name, [])
        if known and nickname not in votes and nickname.isalpha():
            votes[nickname] = [*known, 0]
    genders = {}
    for name, cast_votes in sorted(votes.items()):
        genders[name] = round(sum(cast_votes) / (len(cast_votes) + 0.3), 1)  # few votes say less
    return Gazetteer(genders, frozenset(surnames))


class NameSwapper:
    """Draws new names for each document, of the gender that the labels show."""

    def __init__(self, corpus: Iterable[Annotated], gazetteer: Gazetteer, seed: int) -> None:
        self._rng = random.Random(seed)
        self._gazetteer = gazetteer
        self._everyday: Counter[str] = Counter()
        for annotated in corpus:
            self._everyday.update(re.findall(r"\b[a-z]+\b", annotated.document.text))
        locales = {}
        for locale, pool in _locales():
            if min(map(len, pool.values())) >= _SMALLEST_POOL:
                locales[locale] = pool
        nicknames: Pool = {1: [], -1: [], 0: locales["en_GB"][0]}
        everyday_words: Pool = {1: [], -1: [], 0: locales["en_GB"][0]}  # as Will and Grace are
        known_nicknames = set(NickNamer().canonical_lookup)
        for name, gender in gazetteer.first_names.items():
            if abs(gender) > 0.6 and name in known_nicknames:
                key = 1 if gender > 0 else -1
                if name.isalpha():
                    nicknames[key].append(name.title())
                if self._everyday[name] and len(name) > 2:
                    everyday_words[key].append(name.title())
        # About half of the draws are English.
        self._pools = list(locales.values()) + [locales["en_US"], locales["en_GB"]] * 16
        self._pools += [nicknames] * 8 + [everyday_words] * 8

    def swap(self, annotated: Annotated) -> Annotated:
        """The document and its cast, with everyone's names changed and the slots filled."""
        new_words = self._new_names(annotated)

        def rename(text: str) -> str:
            return re.sub(_CAPITALISED, lambda word: new_words.get(word[0], word[0]), text)

        document = rewrite(annotated.document, _CAPITALISED, rename)
        turns = [replace(t, speakers=list(map(rename, t.speakers))) for t in document.turns]
        things = self._new_things(annotated.document.text)
        document = rewrite(replace(document, turns=turns), SLOT.pattern, things.__getitem__)
        cast = Lexicon(Entry(rename(entry.name), entry.type, entry.id) for entry in annotated.cast)
        return replace(annotated, document=document, cast=cast)

    def _new_names(self, annotated: Annotated) -> dict[str, str]:
        """A new word for each word of the names of a document's people."""
        document, cast = annotated.document, annotated.cast
        # Listed pronouns outvote those in the text.
        genders: Counter[str] = Counter({e.id: 9 * stated_gender(e.pronouns) for e in cast})
        names = defaultdict(list)
        for mention in document.mentions:
            for entity in mention.entities:
                genders[entity.id] += stated_gender(mention.text)
                names[entity.id] += [mention.text] if mention.type == str(Tag.NAME) else []
        for turn, chain in zip(document.turns, annotated.speakers, strict=False):
            if chain:
                names[chain] += turn.speakers

        new_words: dict[str, str] = {}
        for chain, said in names.items():
            listed = cast.get(chain)
            full = listed.name if listed else max(said, key=len, default="")
            new_words = self._new_words(full, genders[chain]) | new_words
            for name in said:
                is_nickname = Name.parse(name).fit(Name.parse(full)) == Fit.NICKNAME
                if is_nickname and name.isalpha() and full.split()[0] in new_words:
                    first_name = new_words[full.split()[0]]
                    new_words.setdefault(name, first_name[: self._rng.choice([3, 4])])
        return new_words

    def _new_things(self, text: str) -> dict[str, str]:
        """A name or a noun for each slot in a text."""
        things = {slot[0]: self._thing(slot[1]) for slot in SLOT.finditer(text)}
        for slot in list(things):
            if slot.startswith("Kind") and self._rng.random() < 0.8:
                # A product's name often hints at what it is.
                things[f"Product{slot[-1]}"] = self._rng.choice(_STEMS) + _KINDS[things[slot]]
        return things

    def _new_words(self, name: str, gender: int) -> dict[str, str]:
        """A new word for each word of one name. Titles and words such as "Waiter" stay."""
        if Name.parse(name).owner:
            return {}
        pool = self._rng.choice(self._pools)
        new = {}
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
        """A real or a coined name for a slot of some kind."""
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
