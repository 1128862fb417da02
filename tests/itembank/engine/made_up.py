"""A small bank written for these tests. An id's first word names the point that it tests."""

from itembank.engine.results import Question

ROWS = """
photo-1|Which gas do plants absorb for photosynthesis?|carbon dioxide|argon
photo-2|Photosynthesis in plants takes place in which organelle?|chloroplast|ribosome
photo-3|Which pigment captures light for photosynthesis in the chloroplast?|chlorophyll|melanin
heart-1|Which chamber of the heart pumps blood into the aorta?|left ventricle|left atrium
heart-2|Which heart valve keeps blood from leaving the ventricle backwards?|mitral valve|pylorus
heart-3|The aorta carries blood away from which organ?|heart|liver
ohm-1|By Ohm's law, current equals voltage divided by what?|resistance|charge
ohm-2|What happens to current when resistance rises at a fixed voltage?|it falls|it rises
ohm-3|Which law relates voltage, current and resistance?|Ohm's law|Hooke's law
key-1|公開鍵暗号方式で、暗号文の復号に使う鍵はどれか。|受信者の秘密鍵|乱数表
key-2|公開鍵暗号方式の代表的な暗号アルゴリズムはどれか。|RSA|JPEG
key-3|秘密鍵と公開鍵の対を使う暗号方式はどれか。|公開鍵暗号方式|圧縮
sql-1|関係データベースの表で、行を一意に識別する列はどれか。|主キー|索引
sql-2|関係データベースの主キーに設定できない値はどれか。|NULL|整数
sql-3|関係データベースで、別の表の主キーを参照する列はどれか。|外部キー|ビュー
edo-1|江戸幕府を開いた初代将軍は誰か。|徳川家康|織田信長
edo-2|江戸幕府で参勤交代を制度にした将軍は誰か。|徳川家光|足利義満
edo-3|大政奉還を行った江戸幕府の将軍は誰か。|徳川慶喜|源頼朝
"""
BANK = [
    Question(name, stem, (right,), (wrong,))
    for name, stem, right, wrong in (row.split("|") for row in ROWS.strip().splitlines())
]
POINTS = {
    frozenset(f"{point}-{number}" for number in (1, 2, 3))
    for point in ("photo", "heart", "ohm", "key", "sql", "edo")
}


def point(item):
    return item.partition("-")[0]


def groups_of(organization):
    return {frozenset(g.items) for _, category in organization.walk() for g in category.groups}
