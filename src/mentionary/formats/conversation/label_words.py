"""English words that tell a speaker's label from the other things that stand before a colon.

They were listed from how minutes, letters and manuals are written, and from no data set. Words
that are common surnames too (Page, Price, Day) are left out. Nouns are singular, and a
heading of several words has no spaces.
"""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# What follows one of these belongs to the document, and to no speaker.
HEADINGS = _words("""
    absent absentee abstract act action actionpoint address agenda announcement anyotherbusiness aob
    apologies appendix assignee attachment attendance attendee attending background bcc category cc
    chapter conclusion confidential copyright date deadline decision deliverable description
    disclaimer discussion due duration email episode excused file filename finding follow-up
    followup highlight id inattendance introduction invitee item keyword language length location
    meeting method milestone minutes motion nextstep note objective outcome overview participant
    present priority purpose recap recorded recording reference regrets resolution resolved resource
    scene section session setting source status subject summary tag takeaway task time timeline
    timestamp title to-do todo topic transcribed transcriber transcript transcription url venue
    version website
""")
# These open a headline, as in "Exclusive: Norvik cuts jobs", and are headings too.
HEADINGS |= _words("""
    alert analysis breaking breakingnews briefing column commentary developing editorial exclusive
    explained explainer factbox factcheck feature gallery insight interview live obituary
    opinion photo podcast preview profile report revealed review roundup scoop spotlight study
    survey video watch
""")
# With one of these a speaker goes on, as in "First: the contract is late."
LEAD_INS = _words("""
    actually additionally advantage advice again agreed also alternatively answer anyway approach
    aside attention basically benefit besides beware blocker btw but careful catch cause caution
    caveat challenge comment con concern consider context correction cost danger detail edit eg
    eight error example fact fifth finally first firstly five fix following four fourth furthermore
    fyi goal hello hi hint honestly how however idea ie imagine impact important instead issue last
    lastly lesson line list listen look meanwhile message moreover namely nb news next nine no
    notice now number oh ok okay one option otherwise overall part phase plan please plus point pps
    pro problem proposal ps question quote re reason recommendation remember reminder reply request
    response result right risk rule second secondly see seven six solution sorry step suggestion
    sure ten thanks then therefore thing third thirdly thought three tip tldr today tomorrow total
    translation two update urgent verdict view warning well what when where why workaround yeah yes
    yesterday
""")
# A heading or lead-in that keeps taking turns is a speaker: an interview's "Subject".
ALSO_SPEAKERS = _words("answer line question recording reply response source subject")
# In a label of several words, one of these makes it part of a sentence.
SENTENCE_WORDS = _words("""
    about are asked asks be because been but could did does follows got had has have he her here
    here's him his how i i'd i'll i'm i've if is it it's just like me means namely need not replied
    said says she should that that's their them there there's these they think this those told us
    want was we we'll we're were what what's when where which why would wrote you your
""")
PREPOSITIONS = _words("after as at before by for from in of on to with")
NAME_PARTICLES = _words(
    "abu al ben bin bint da das de del della den der des di dos du el ibn la las le los ten ter "
    "van von y zu"
)
# What a speaker does, where the label does not say who they are.
PERSON_ROLES = _words("""
    admin adviser advisor agent analyst architect assistant associate attorney caller candidate ceo
    cfo chair chief child clerk client consultant coordinator counsel cto customer director doctor
    engineer executive female founder guest host judge male man manager member minister moderator
    nurse officer operator participant partner patient person president professor rep
    representative secretary speaker specialist student user voice vp witness woman
""")
# A post, a department or a firm. A label with one is a single speaker, whatever joins its words.
ROLES = PERSON_ROLES | _words("""
    account audience board boardroom centre co committee company compliance corp crew crowd
    department design desk development engineering finance gmbh group head health hr inc lab lead
    legal limited llc llp logistic ltd marketing office operation ops people plc procurement
    product quality research room safety sale security service son staff support team tech
""")


def is_among(word: str, words: frozenset[str]) -> bool:
    """Whether a `word` is one of `words`, whatever its case, its stops or a plural ending."""
    bare = word.casefold().replace(".", "").replace("’", "'").strip("#*_,")
    return bare in words or (len(bare) > 3 and bare.removesuffix("s") in words)
