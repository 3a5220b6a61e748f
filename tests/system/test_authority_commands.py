"""Setting and showing authority records, in MQSC and with IBM's control commands."""

import re

import pytest


@pytest.fixture
def qm(make_queue_manager):
    qm = make_queue_manager(arguments=[], open_to_all=False)
    qm.mqsc("DEFINE QLOCAL(A.B)")
    return qm


def records(qm, parameters=""):
    shown = qm.mqsc(f"DISPLAY AUTHREC {parameters}", check=False)
    found = re.findall(r"PROFILE\((\S+)\)\s+ENTITY\((\S+)\).+?AUTHLIST\((\S+)\)", shown, re.DOTALL)
    return [" ".join(record) for record in found]


def test_displays_have_ibms_layout(qm):
    shown = qm.mqsc("""
        SET AUTHREC PROFILE('A.*') OBJTYPE(QUEUE) PRINCIPAL('stranger') AUTHADD(PUT,GET,CRT)
        DISPLAY AUTHREC PROFILE(A.B)
        DIS ENTAUTH PRINCIPAL('stranger') OBJTYPE(QUEUE) OBJNAME(A.B)
        DISPLAY AUTHSERV ALL
        DELETE AUTHREC PROFILE('A.*') OBJTYPE(QUEUE) PRINCIPAL('stranger')""")
    assert re.findall(r"^AMQ\w+", shown, re.MULTILINE) == [
        f"AMQ{number}I" for number in (8862, 8864, 8866, 8865, 8863)
    ]
    assert (
        "   PROFILE(A.*)                            ENTITY(stranger)\n"
        "   ENTTYPE(PRINCIPAL)                      OBJTYPE(QUEUE)\n"
        "   AUTHLIST(GET,PUT)\n"
    ) in shown
    assert "OBJNAME(A.B)" in shown and "AUTHLIST(CRT,GET,PUT)" in shown and "UIDSUPP(YES)" in shown
    assert records(qm) == ["@class stranger CRT"]


def test_narrow_words_overrule_wide_ones(qm):
    for change, expected in [
        ("AUTHADD(NONE)", "NONE"),
        ("AUTHADD(ALLADM) AUTHRMV(DLT)", "CHG,CLR,DSP"),
        ("AUTHADD(PUT)", "CHG,CLR,DSP,PUT"),
        ("AUTHRMV(ALL) AUTHADD(GET)", "GET"),
        ("AUTHADD(ALL) AUTHRMV(ALLMQI)", "CHG,CLR,DLT,DSP"),
    ]:
        qm.mqsc(f"SET AUTHREC PROFILE(A.B) OBJTYPE(QUEUE) GROUP(G) {change}")
        assert records(qm) == [f"A.B G {expected}"]


def test_a_display_matches_by_profile_exactly_or_by_membership(qm):
    qm.quoin("user", "add", "ann", "--group", "staff", input="secret")
    qm.mqsc("""
        SET AUTHREC PROFILE(A.B) OBJTYPE(QUEUE) PRINCIPAL('ann') AUTHADD(PUT)
        SET AUTHREC PROFILE('A.**') OBJTYPE(QUEUE) GROUP('staff') AUTHADD(GET)
        SET AUTHREC PROFILE('B.**') OBJTYPE(QUEUE) GROUP('staff') AUTHADD(SET)
        SET AUTHREC PROFILE('**') OBJTYPE(QMGR) GROUP('other') AUTHADD(DSP)""")
    both = ["A.** staff GET", "A.B ann PUT"]
    assert records(qm, "PROFILE(A.B)") == both
    assert records(qm, "PROFILE(A.B) MATCH(EXACT)") == both[1:]
    assert records(qm, "PROFILE(A.B) PRINCIPAL('ann')") == both[1:]
    assert records(qm, "PROFILE(A.B) PRINCIPAL('ann') MATCH(MEMBERSHIP)") == both
    assert records(qm, "OBJTYPE(QMGR)") == ["self other DSP"]


def test_records_go_with_their_object_unless_they_are_kept(qm):
    qm.mqsc("""
        SET AUTHREC PROFILE(A.B) OBJTYPE(QUEUE) GROUP(G) AUTHADD(PUT)
        SET AUTHREC PROFILE('A.?') OBJTYPE(QUEUE) GROUP(G) AUTHADD(GET)
        DELETE QLOCAL(A.B) AUTHREC(NO)""")
    assert records(qm) == ["A.? G GET", "A.B G PUT"]
    qm.mqsc("DEFINE QLOCAL(A.B)\nDELETE QLOCAL(A.B)")
    qm.restart()
    assert records(qm) == ["A.? G GET"]


def test_a_faulty_command_says_why_and_changes_nothing(qm):
    for parameters, message in [
        ("PROFILE(ABSENT) GROUP(G) AUTHADD(PUT)", "AMQ8147E"),
        ("PROFILE('A**') GROUP(G) AUTHADD(PUT)", "** once, as a whole qualifier"),
        ("PROFILE('**.A.**') GROUP(G) AUTHADD(PUT)", "** once, as a whole qualifier"),
        ("PROFILE(A.B) GROUP(G) AUTHADD(PUT,CONNECT)", "CONNECT does not apply"),
        ("PROFILE(A.B) GROUP(G) AUTHADD(PUT) AUTHRMV(PUT)", "both added and removed"),
        ("PROFILE(A.B) GROUP(G) AUTHADD(BROWZE)", "Did you mean BROWSE?"),
        ("PROFILE(A.B) GROUP(G)", "needs an authority"),
        ("PROFILE(A.B) GROUP(G) PRINCIPAL(P) AUTHADD(PUT)", "PRINCIPAL contradicts GROUP"),
        ("PROFILE(A.B) PRINCIPLE(P) AUTHADD(PUT)", "Did you mean PRINCIPAL?"),
        ("PROFILE(A.B) AUTHADD(PUT)", "needs PRINCIPAL or GROUP"),
        ("PROFILE(A.B) GROUP(' ') AUTHADD(PUT)", "AMQ8424E"),
        ("GROUP(G) AUTHADD(PUT)", "needs PROFILE"),
    ]:
        assert message in qm.mqsc(f"SET AUTHREC OBJTYPE(QUEUE) {parameters}", check=False)
    assert records(qm) == []


def test_the_control_commands_set_show_and_list(qm):
    def run(line):
        program, *arguments = line.split()
        return qm.run(program, "-m", "QM1", *arguments).stdout

    done = run("setmqaut -t q -n A.* -p o'neil -g staff +allmqi -set -passid -passall -setall")
    assert done == "The setmqaut command completed successfully.\n"
    run("setmqaut -t queue -n A.* -g staff -all +put")
    run("setmqaut -t qmgr -g staff +connect")
    assert run("dspmqaut -t q -n A.B -p o'neil") == (
        "Entity o'neil has the following authorizations for object A.B:\n"
        "\tget\n\tbrowse\n\tput\n\tinq\n\tsetid\n"
    )
    assert run("dspmqaut -t qmgr -g staff").endswith("for object QM1:\n\tconnect\n")
    run("setmqaut -t q -n A.* -p o'neil -remove")
    assert run("dmpmqaut") == (
        "profile:     A.*\nobject type: queue\nentity:      staff\nentity type: group\n"
        "authority:   put\n- - - - - - - -\n"
        "profile:     self\nobject type: qmgr\nentity:      staff\nentity type: group\n"
        "authority:   connect\n"
    )
    assert run("dmpmqaut -l -t q -n A.B") == "profile: A.*, object type: queue\n"


def test_setmqaut_has_ibms_exit_codes(qm):
    for line, code in [
        ("-t q -n ABSENT -p ann +put", 133),
        ("-t q -p ann +put", 146),
        ("-n A.B -p ann +put", 147),
        ("-t cue -n A.B -p ann +put", 148),
        ("-t q -n A.B +put", 149),
        ("-t q -n A.B -p ann", 150),
        ("-t q -n A.B -p ann +get -putt", 151),
        ("-t q -n A.B -p ann +connect", 151),
        ("-t q -n A.B -p ann put", 36),
    ]:
        assert qm.run("setmqaut", "-m", "QM1", *line.split(), check=False).returncode == code, line
    assert records(qm) == []
