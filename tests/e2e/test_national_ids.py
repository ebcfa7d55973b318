"""The rules' check digits, against python-stdnum on generated numbers."""

import importlib
import json
import random
import re
import string

import pytest
from stdnum.exceptions import InvalidChecksum, ValidationError

# In a template, # is a digit, @ a capital, <d> a day, <m> a month and <y> a year's last two digits.
NUMBERS = [
    ("ar_cuit", "ar.cuit", "CUIT", "20-########-#"),
    ("at_svnr", "at.vnr", "SVNR", "1### <d><m><y>"),
    ("au_tfn", "au.tfn", "TFN", "### ### ###"),
    ("be_national_number", "be.nn", "Rijksregisternummer", "<y><m><d>#####"),
    ("be_national_number", "be.nn", "", "0#.<m>.<d>-###.##"),
    ("bg_egn", "bg.egn", "ЕГН", "<y><m><d>####"),
    ("br_cpf", "br.cpf", "CPF", "###########"),
    ("br_cpf", "br.cpf", "", "###.###.###-##"),
    ("ca_sin", "ca.sin", "SIN:", "4## ### ###"),
    ("ch_ahv", "ch.ssn", "AHV-Nr.", "756##########"),
    ("ch_ahv", "ch.ssn", "", "756.####.####.##"),
    ("cl_rut", "cl.rut", "RUT", "1#.###.###-#"),
    ("cl_rut", "cl.rut", "RUT", "9######-K"),
    ("cn_resident_id", "cn.ric", "", "11010519<y><m><d>####"),
    ("cz_birth_number", "cz.rc", "Rodné číslo", "<y><m><d>/####"),
    ("de_tax_id", "de.idnr", "Steuer-ID", "36 574 26# ###"),
    ("ee_personal_code", "ee.ik", "Isikukood", "3<y><m><d>####"),
    ("es_dni", "es.dni", "DNI", "########@"),
    ("es_dni", "es.nie", "NIE", "Y#######@"),
    ("fi_hetu", "fi.hetu", "Henkilötunnus", "<d><m><y>-1##@"),
    ("fr_nir", "fr.nir", "Numéro de sécurité sociale :", "2<y><m>2A########"),
    ("fr_nir", "fr.nir", "", "1 <y> <m> ## ### ### ##"),
    ("gb_nhs", "gb.nhs", "NHS number", "4## ### ####"),
    ("gr_amka", "gr.amka", "ΑΜΚΑ", "<d><m><y>#####"),
    ("hr_oib", "hr.oib", "OIB", "###########"),
    ("ie_pps", "ie.pps", "PPS No.", "#######@"),
    ("ie_pps", "ie.pps", "PPS No.", "#######@A"),
    ("il_id", "il.idnr", "תעודת זהות", "#########"),
    ("in_aadhaar", "in_.aadhaar", "Aadhaar", "7### #### ####"),
    ("is_kennitala", "is_.kennitala", "Kennitala", "<d><m><y>-###9"),
    ("it_fiscal_code", "it.codicefiscale", "", "@@@@@@<y>T<d>@###@"),
    ("jp_my_number", "jp.in_", "マイナンバー", "#### #### ####"),
    ("mx_curp", "mx.curp", "", "VAR@<y><m><d>MDFRN@##"),
    ("nl_bsn", "nl.bsn", "BSN", "#########"),
    ("no_birth_number", "no.fodselsnummer", "Fødselsnummer", "<d><m><y> 1####"),
    ("pl_nip", "pl.nip", "NIP", "###-###-##-##"),
    ("pl_pesel", "pl.pesel", "PESEL", "<y><m><d>#####"),
    ("pt_nif", "pt.nif", "NIF", "2## ### ###"),
    ("ro_cnp", "ro.cnp", "CNP", "1<y><m><d>1#####"),
    ("ru_inn", "ru.inn", "ИНН", "############"),
    ("se_personal_number", "se.personnummer", "Personnummer", "19<y><m><d>-####"),
    ("se_personal_number", "se.personnummer", "Personnummer", "<y><m><d>-####"),
    ("si_emso", "si.emso", "EMŠO", "<d><m>9<y>50####"),
    ("th_pin", "th.pin", "เลขประจำตัวประชาชน", "3-####-#####-##-#"),
    ("tr_kimlik", "tr.tckimlik", "TC Kimlik No", "3##########"),
    ("ua_rntrc", "ua.rntrc", "РНОКПП", "##########"),
    ("za_id", "za.idnr", "Identity number", "<y><m><d>####08#"),
]
DATE_PARTS = {"<d>": (1, 28), "<m>": (1, 12), "<y>": (55, 99)}


def fill(template, rng):
    def part(match):
        if match[0] in DATE_PARTS:
            return f"{rng.randint(*DATE_PARTS[match[0]]):02}"
        return rng.choice(string.digits if match[0] == "#" else string.ascii_uppercase)

    return re.sub(r"<.>|[#@]", part, template)


def generate(module, template, count):
    """That many numbers that the reference accepts, and as many whose check digit it refuses."""
    validate = importlib.import_module(f"stdnum.{module}").validate
    rng = random.Random(template)
    valid, wrong = [], []
    while min(len(valid), len(wrong)) < count:
        number = fill(template, rng)
        try:
            validate(number)
            valid.append(number)
        except InvalidChecksum:
            wrong.append(number)
        except ValidationError:
            pass
    return valid[:count], wrong[:count]


@pytest.mark.parametrize(("kind", "module", "label", "template"), NUMBERS)
def test_check_digit_agrees_with_the_reference(scrim, kind, module, label, template):
    valid, wrong = generate(module, template, 40)
    lines = [f"{label} {number}." for number in valid + wrong]
    lines += [f"order {number}." for number in valid if label]
    text = "\n".join(lines)
    findings = json.loads(scrim("scan", "--rules-only", "--json", stdin=text.encode()).stdout)["findings"]
    assert [
        text[f["char_start"] : f["char_end"]] for f in findings if (f["kind"], f["source"]) == (kind, "rule")
    ] == valid


@pytest.mark.parametrize(
    ("text", "status"),
    [("PESEL 44051401359", 4), ("PESEL 44051401358", 0), ("order 44051401359", 0), ("NIP 123-456-32-18", 0)],
)
def test_gate_rejects_only_a_persons_confirmed_id(scrim, text, status):
    done = scrim("gate", "--rules-only", stdin=text.encode())
    assert done.returncode == status
    assert (b"a government id" in done.stderr) == (status == 4)
