"""Generated documents whose subjects are known."""

import random

THEMES = {
    "astronomy": "望远镜 星系 黑洞 恒星 天文台 观测 宇宙 行星 光谱 彗星 轨道 银河 星云 引力 陨石",
    "farming": "水稻 灌溉 化肥 农田 播种 收割 秧苗 农机 土壤 粮仓 小麦 育种 农户 虫害 亩产",
    "music": "钢琴 乐团 交响曲 指挥家 小提琴 音乐厅 旋律 合唱 作曲家 乐章 独奏 琴键 和声 歌剧 排练",
    "medicine": "医生 门诊 疫苗 手术 护士 病房 处方 药物 血压 急诊 化验 麻醉 病历 输液 体检",
    "railways": "高铁 车站 列车 铁轨 售票 站台 车厢 乘务员 隧道 信号灯 时刻表 检票 卧铺 机车 货运",
}
EVERYDAY = "城市 社会 计划 项目 团队 会议 服务 管理 建设 发展 合作 交流 组织 系统 信息 资源 环境 政策 标准 平台"


def document(theme: str, chance: random.Random) -> str:
    words = chance.choices(THEMES[theme].split(), k=14) + chance.choices(EVERYDAY.split(), k=14)
    chance.shuffle(words)
    return "，".join(words) + "。"


def collection(**sizes: int) -> tuple[list[str], list[str]]:
    """Documents, and the theme of each."""
    chance = random.Random(1)
    themes = [theme for theme, size in sizes.items() for _ in range(size)]
    chance.shuffle(themes)
    return [document(theme, chance) for theme in themes], themes
