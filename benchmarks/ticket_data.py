"""Invented maintenance tickets, terse and in two languages. They are model-labelled."""

import random
from collections.abc import Iterator

from mentionary import Document, Entry, Lexicon, Mention

TYPE = "Part"
KINDS = ("as listed", "typo", "inflected", "compound", "unlisted")
_SHARES = (0.5, 0.1, 0.1, 0.1, 0.2)

# English, its plural, German, its plural.
_PARTS = """
oil pump,oil pumps,Ölpumpe,Ölpumpen
valve seal,valve seals,Ventildichtung,Ventildichtungen
ball bearing,ball bearings,Kugellager,Kugellagern
drive belt,drive belts,Antriebsriemen,Antriebsriemens
air filter,air filters,Luftfilter,Luftfiltern
gearbox,gearboxes,Getriebe,Getrieben
coupling,couplings,Kupplung,Kupplungen
pressure sensor,pressure sensors,Drucksensor,Drucksensoren
solenoid valve,solenoid valves,Magnetventil,Magnetventile
limit switch,limit switches,Endschalter,Endschaltern
hose,hoses,Schlauch,Schläuche
cylinder,cylinders,Zylinder,Zylindern
fuse,fuses,Sicherung,Sicherungen
roller,rollers,Walze,Walzen
nozzle,nozzles,Düse,Düsen
spindle,spindles,Spindel,Spindeln
chain,chains,Kette,Ketten
impeller,impellers,Laufrad,Laufräder
heat exchanger,heat exchangers,Wärmetauscher,Wärmetauschern
contactor,contactors,Schütz,Schütze
gasket,gaskets,Flachdichtung,Flachdichtungen
light barrier,light barriers,Lichtschranke,Lichtschranken
compressor,compressors,Verdichter,Verdichtern
piston,pistons,Kolben,Kolbens
sprocket,sprockets,Ritzel,Ritzeln
brake pad,brake pads,Bremsbelag,Bremsbeläge
flange,flanges,Flansch,Flansche
pulley,pulleys,Riemenscheibe,Riemenscheiben
thermostat,thermostats,Thermostat,Thermostate
guide rail,guide rails,Führungsschiene,Führungsschienen
encoder,encoders,Drehgeber,Drehgebern
gripper,grippers,Greifer,Greifern
relay,relays,Relais,Relais
bushing,bushings,Buchse,Buchsen
check valve,check valves,Rückschlagventil,Rückschlagventile
power supply,power supplies,Netzteil,Netzteile
shaft,shafts,Welle,Wellen
cooling fan,cooling fans,Lüfter,Lüftern
pressure gauge,pressure gauges,Manometer,Manometern
damper,dampers,Dämpfer,Dämpfern
"""
_ROWS = [line.split(",") for line in _PARTS.strip().splitlines()]
_LISTED, _UNLISTED = _ROWS[:28], _ROWS[28:]
_FRAMES = {
    "en": "{} leaking|replaced {}|{} noisy, pls check|{} worn out|cleaned {}, ok now|new {} ordered"
    "|{} stuck again|crack in {}|no spare {} in stock|swapped {} after alarm|{} runs hot",
    "de": "{} undicht|{} getauscht|{} laut, bitte prüfen|{} verschlissen|{} gereinigt, iO"
    "|{} neu bestellt|{} klemmt wieder|Riss an {}|{} nicht auf Lager|nach Alarm {} gewechselt",
}
_ASIDES = {
    "en": "line {} down|night shift informed|alarm {} reset|operator called|restart ok|urgent"
    "|floor cleaned|quote ordered|output low since monday|waiting for supplier|hall {} noisy",
    "de": "Linie {} steht|Nachtschicht informiert|Störung {} quittiert|Meister gerufen|dringend"
    "|Probelauf iO|Boden gereinigt|Techniker bestellt|Ausschuss seit Montag|Halle {} laut",
}
_FIRST_PARTS = ["Haupt", "Ersatz", "Hydraulik", "Zusatz", "Vorschub"]


def parts_list() -> Lexicon:
    return Lexicon(
        Entry(english, TYPE, f"P{number:03}", (german,))
        for number, (english, _, german, _) in enumerate(_LISTED)
    )


def tickets(count: int, seed: int) -> Iterator[Document]:
    """Labelled tickets. `meta["kinds"]` says how each mention differs from the list."""
    rng = random.Random(seed)
    for _ in range(count):
        language = rng.choice(["en", "de"])
        text, mentions, kinds = "", [], []
        for has_part in rng.sample([True, rng.random() < 0.4, False], rng.randint(2, 3)):
            text += rng.choice([", ", ". ", " - "]) if text else ""
            if not has_part:
                text += rng.choice(_ASIDES[language].split("|")).format(rng.randint(1, 40))
                continue
            kinds += rng.choices(KINDS, _SHARES)
            name = _written(kinds[-1], language, rng)
            before, after = rng.choice(_FRAMES[language].split("|")).split("{}")
            start = len(text + before)
            mentions.append(Mention(start, start + len(name), name, TYPE))
            text += before + name + after
        yield Document(text, mentions=mentions, labelled=True, meta={"kinds": kinds})


def _written(kind: str, language: str, rng: random.Random) -> str:
    rows = _UNLISTED if kind == "unlisted" else _LISTED
    if kind == "compound" and language == "en":
        return rng.choice([row[0] for row in rows if " " in row[0]]).replace(" ", "")
    row = rng.choice(rows)
    name, plural = row[:2] if language == "en" else row[2:]
    if kind == "typo":
        at = rng.randrange(1, len(name) - 1)
        swapped = name[:at] + name[at + 1] + name[at] + name[at + 2 :]
        return rng.choice([name[:at] + name[at + 1 :], swapped, name[: at + 1] + name[at:]])
    if kind == "compound":
        return rng.choice(_FIRST_PARTS) + name.lower()
    return plural if kind == "inflected" else name
