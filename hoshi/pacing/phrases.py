"""The phrases that tell kinds of message apart.

Each list runs through English, Spanish, Portuguese, German, French, Italian, Russian and Chinese.
Commas separate phrases, and `*` stands for any ending. Case, accents and apostrophes do not matter.
"""

# "Yes", "no" and "sure" are left out: they usually answer a question, and something then has to be done.
ACKNOWLEDGEMENTS = """
ok, okay, okey, k, alright, got it, gotcha, noted, understood, i see, makes sense, will do, cool, nice,
great, perfect, awesome, lovely, brilliant, wow, thanks, thank you, thx, ty, cheers, many thanks,
thanks a lot, thanks so much, thank you so much, thank you very much, thanks again, appreciate it,
no worries, no problem, lol, lmao, haha*, hehe*, bye, goodbye, bye for now, good night, goodnight, night,
gn, see you, see ya, cya, see you later, see you soon, see you tomorrow, talk later, ttyl, take care,
vale, entendido, de acuerdo, ya veo, genial, perfecto, estupendo, muy bien, guay, gracias, muchas gracias,
mil gracias, de nada, jaja*, jeje*, adiós, chao, chau, buenas noches, hasta luego, hasta mañana, nos vemos,
besos, un abrazo,
obrigado, obrigada, muito obrigado, muito obrigada, valeu, beleza, blz, entendi, tá bom, ótimo, perfeito,
legal, rsrs*, tchau, boa noite, até logo, até amanhã, beijos,
danke, danke schön, dankeschön, danke dir, vielen dank, alles klar, verstanden, super, prima, perfekt,
tschüss, gute nacht, bis später, bis dann, bis morgen,
merci, merci beaucoup, d'accord, compris, parfait, nickel, mdr, bonne nuit, au revoir, à plus, à demain,
bisous,
grazie, grazie mille, va bene, capito, ho capito, perfetto, ottimo, ahah*, buonanotte, buona notte, a dopo,
a domani,
ок, окей, спасибо, спс, большое спасибо, спасибо большое, понял, поняла, понятно, ясно, хорошо, отлично,
супер, класс, хаха*, ахах*, пока, спокойной ночи, до завтра,
好, 好的, 好吧, 嗯, 哦, 哈, 收到, 知道了, 明白, 明白了, 谢谢, 谢谢你, 谢啦, 多谢, 晚安, 再见, 拜拜, 明天见
"""

URGENT = """
urgent*, asap, emergency, sos, help, hurry, quick, quickly, now, right away, immediately, tonight, deadline,
noon, midnight, o'clock, minute*, min, mins, an hour, remind*, timer, alarm, wake, stop, cancel*, never mind,
nevermind, 911, 112, ambulance, hospital, accident*, police, fire, bleeding, choking, can't breathe,
emergencia, ayuda, socorro, rápido, ahora, ahorita, ya mismo, cuanto antes, esta noche, minuto*, una hora,
media hora, recuérda*, avísa*, despiérta*, alarma, temporizador, basta, olvídalo, ambulancia, policía,
incendio, fuego,
agora, hoje à noite, lembr*, alarme, fogo,
dringend, sofort, notfall, hilfe, schnell, jetzt, heute abend, erinner*, wecker, stopp, abbrechen, unfall,
krankenhaus, feuer,
urgence, vite, maintenant, tout de suite, ce soir, au secours, rappel*, réveil*, minuteur, arrête*, annul*,
hôpital,
subito, adesso, aiuto, emergenza, stasera, minuti, ricorda*, sveglia*, ospedale, incidente,
срочно, сейчас, немедленно, быстро, помоги*, минут*, напомн*, будильник, таймер, стоп, отмен*, скорую,
больниц*, авари*, пожар,
紧急, 马上, 立刻, 现在, 赶紧, 快点, 救命, 今晚, 分钟, 点钟, 点半, 提醒, 闹钟, 取消, 停止, 医院, 着火
"""

# Words that put a number on the clock: "at 7", "a las 7", "um 7".
BEFORE_A_TIME = "at, by, before, until, las, la, às, um, bis, à, alle, entro, в, до, к"
AFTER_A_TIME = "am, pm, h, hour*, hr*, hora*, uhr, stunde*, heure*, ore, час*, 点, 小时"

# How a remark begins. No imperative begins like this.
REMARKS = """
i had, we had, i saw, we saw, i went, we went, i made, we made, i love, we love, i loved, we loved,
i enjoyed, we enjoyed, i'm having, we're having, i just, we just, just had, just saw, just got, just made,
just finished, just watched, just baked, had a, having a, what a, such a, it's, it was, that was, that's,
this is, today was, the, our, my, look at this, look at that, so, lovely, beautiful, gorgeous,
qué día, qué bonit*, qué lind*, qué ric*, hoy, ayer, acabo de, acabamos de, hemos, fuimos, vimos, comimos,
me encanta*, me encantó, lo pasamos, hace un, el, la, los, las, mi, estaba, estuvo,
que dia, hoje, ontem, acabei de, acabamos de, fomos, adorei, adoro, o, foi,
was für ein*, heute war, gestern war, wir hatten, wir waren, ich hatte, ich war, das, der, die, es war,
quelle belle, quel beau, on a, j'ai, j'adore, je viens de, c'était, c'est, il fait, le, les,
che bel*, oggi, ieri, abbiamo, ho appena, adoro, il, è stato, è stata,
сегодня, вчера, мы, какой красивый, какая красивая, только что, было, погода,
今天, 昨天, 刚刚, 我们, 我刚, 天气, 这个
"""

# A remark is light only if it is plainly pleasant: "my dog died" begins like any other.
PLEASANT = """
lovely, beautiful, gorgeous, nice, great, amazing, wonderful, delicious, tasty, yummy, cute, adorable, fun,
funny, hilarious, sunny, sunset, rainbow, love, loved, enjoyed, baked, picnic,
bonit*, precios*, lind*, hermos*, rico, rica, riquísim*, delicios*, buenísim*, genial, divertid*, encanta*,
encantó, atardecer, soleado,
gostos*, ótim*, maravilhos*, fof*, adorei, adoro,
schön*, wunderschön*, toll*, lecker*, süß*, lustig*, herrlich*, sonnig*,
beau, belle, magnifique, délicieu*, mignon*, drôle, sympa, adore, adoré,
bell*, buonissim*, delizios*, divertente, carin*, stupend*,
красив*, вкусн*, прекрасн*, отличн*, чудесн*, весело, закат,
真好, 很好, 好吃, 漂亮, 好看, 好美, 可爱, 开心, 好玩, 不错
"""

# A question, a request or a trouble, tucked into what began as a remark.
WANTS = """
you, your, u, please, pls, plz, can, could, would, should, will, shall, must, need*, want*, wonder*, wish,
let, let's, how, when, where, who, why, which, what, what's, whether, if, is it, is there, any, me, us, for,
add, put, set, save, note, remember, forget, tell, send, find, search, look up, check, book, order, buy, get,
make, give, show, play, write, translate, summari*, list, calendar, schedule, share, post, call, text, email,
turn, delete, remove, move, change, keep, log, suggest, recommend, explain, convert, rate, repeat, idea*,
tomorrow, next, not, no, never, isn't, wasn't, don't, didn't, can't, but, out of, died, dead, lost, sick, ill,
hurt*, pain, sad, miss, broke*, fell, funeral, passed away,
favor, porfa, puede*, podría*, necesit*, quier*, cómo, cuándo, dónde, quién, cuál*, cuánto*, añad*, agreg*,
apunt*, anot*, pon, ponl*, ponm*, guard*, dime, dame, busc*, reserv*, compra, cómpra*, mand*, envi*, tradu*,
haz*, lista, mañana, pero, murió, muert*, enferm*, duele, dolor, triste,
você, pode*, precis*, quero, quando, onde, quem, qual, adicion*, coloc*, procur*, amanhã, não, morreu,
du, bitte, kann*, könnt*, brauch*, wie, wann, wo, wer, warum, schreib*, such*, notier*, merk*, trag, setz*,
füg*, schick*, mach, zeig*, sag, nicht, kein*, aber, gestorben, krank,
tu, vous, plaît, stp, peux, besoin, veux, comment, quand, pourquoi, ajout*, mets, cherch*, trouve, envoie,
moi, demain, pas, mais, mort*, malade,
puoi, serve, vorrei, dove, perché, aggiung*, metti*, cerca, trova*, segna*, dimmi, domani, non, ma,
ты, пожалуйста, мож*, нуж*, надо, хочу, как, когда, где, кто, почему, сколько, добав*, запи*, запомн*, найд*,
скаж*, подскаж*, сохран*, отправ*, сдела*, покаж*, перевед*, купи, завтра, не, но, умер*, боле*,
你, 请, 帮, 吗, 呢, 么, 哪, 谁, 几, 多少, 要, 能, 把, 给, 加, 记, 查, 找, 订, 发, 翻译, 一下, 明天,
没, 不好, 不是, 去世, 病, 疼
"""

JOINERS = "and, then, also, y, luego, e, und, dann, et, puis, poi, и, потом, 然后"
