"""Words that carry no topic: function words, and the modifiers that any subject can have."""

_FUNCTION_WORDS = """
    a an the this that these those each every either neither any some no all both such
    i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself
    she her hers herself it its itself they them their theirs themselves one ones oneself
    who whom whose which what whatever whichever whoever when whenever where wherever whereas why how
    anybody anyone anything everybody everyone everything nobody none nothing somebody someone
    something others else
    am is are was were be been being have has had having do does did doing done
    can cannot could may might must shall should will would ought
    's 're 've 'll 'd 'm n't ’s ’re ’ve ’ll ’d ’m n’t
    and or but nor so yet if then than because although though unless until while whether since as
    of in on at by for with without within about above across after against along among around before
    behind below beside besides between beyond despite down during except from into like near off onto
    out over per through throughout to toward towards under unlike up upon versus via vs vs.
    not also only just even very too quite rather almost already always never often sometimes usually
    again ever here there now still thus hence therefore however moreover furthermore otherwise indeed
    perhaps well yes etc e.g. i.e. et al
"""
_QUANTITIES = """
    two three four five six seven eight nine ten dozen dozens hundred hundreds thousand thousands
    million millions billion billions few fewer many much more most less least several lots
    mr mr. mrs mrs. ms ms. dr dr.
"""
# Chosen on Inspec's training split, keeping those that say as little in any other field.
_EMPTY_MODIFIERS = """
    various numerous enough other another same own certain particular different similar distinct
    respective corresponding specific entire overall additional further actual typical usual
    new novel recent previous latter former last next following subsequent first current latest past
    present presented proposed given existing resulting underlying related desired required chosen
    developed described obtained known so-called well-known traditional original preliminary
    possible available able likely good better best great excellent important main major basic
    simple efficient significant substantial considerable remarkable appropriate suitable relevant
    useful practical successful powerful popular promising reasonable satisfactory valuable
    sophisticated straightforward detailed brief improved interesting
"""

FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())
STOP_WORDS = FUNCTION_WORDS | frozenset((_QUANTITIES + _EMPTY_MODIFIERS).split())
# Stop words that are topics when they are nouns: "oil well", "alternating current".
ALSO_NOUNS = frozenset({"being", "can", "current", "mine", "novel", "past", "well", "will"})

# Words that can be part of a topic, but mostly frame one. They count against a phrase, and bar none.
VAGUE_WORDS = frozenset(
    """
    paper article chapter section figure fig table author work study research investigation review
    report literature result finding example case approach way manner means method technique procedure
    scheme problem issue question challenge difficulty aim goal objective purpose task idea concept
    notion view focus interest concern need use application role impact effect influence importance
    advantage benefit limitation ability capability possibility opportunity effectiveness improvement
    increase reduction change difference comparison combination extension version description
    discussion consideration evaluation development implementation number amount level degree range
    variety series set class type kind sort form part aspect feature property characteristic factor
    element component detail point step stage basis context situation nature term order respect
    addition fact reason thing lot effort attempt attention experiment performance value solution
    people person man woman member official spokesman spokeswoman group area country nation place
    time year month week day hour minute decade period today yesterday tomorrow night morning
    monday tuesday wednesday thursday friday saturday sunday january february march april june july
    august september october november december percent mile foot end
    experimental theoretical empirical general special common standard conventional future modern
    early final second third small smaller large larger big greater little higher lower wide broad
    full total whole key effective accurate sufficient unique potential alternative serious poor
    realistic acceptable extensive comprehensive systematic proper exact necessary essential
    """.split()
)
