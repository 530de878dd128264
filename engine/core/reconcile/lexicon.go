package reconcile

import (
	"strings"
	"sync"
)

// cue is what a word or phrase does in a sentence, apart from naming a thing.
type cue uint8

const (
	content     cue = iota
	filler          // says nothing of the matter
	light           // names the matter too loosely to tell two apart, as "size" in "size limit"
	preposition     // ends a phrase
	and             // joins things in either order
	copula          // comes before a value
	from
	to
	with
	use     // comes before a choice
	places  // a verb whose object is one of a kind: data is stored in one place
	change  // says that something was different before
	back    // says that something is as it once was
	move    // takes "from X to Y"
	replace // takes "X with Y"
	instead // comes before what was turned down
	drop    // comes before what was given up
	not
	disable // reads as "not enable"
	formerly
	because
	therefore // ends a reason, as a colon does
	hedge     // marks what is not settled
	provided  // opens a condition, and ends a phrase as a preposition does
	once      // marks an exception, which leaves the rule standing
	echo      // says that this was said before
	will      // marks what is to come, be it work or a rule
	also      // marks an addition, which replaces nothing
	allows    // marks a choice as one among others
	did       // marks work as done
	todo      // marks work as open
	label     // comes before a number that is a name, as in "phase 2"
	stop      // ends a sentence
	pause     // ends a clause
)

// cuePhrases lists each cue's phrases, with underscores for spaces.
func cuePhrases() []string {
	return []string{
		filler: "always must should shall please remember thanks thank_you 谢谢 note ever really actually simply currently here repo codebase this_project our_project this_app " +
			"in_this_repo this_repository decided decide decision agreed policy rule convention lets let okay ok yes sure make_sure ensure " +
			"for_now last_week last_month yesterday today recently heads_up fyi do does to_be_clear " +
			"root_cause cause caused reason make still all every each absolutely definitely consistently anywhere everywhere everyone " +
			"supposed_to has_to going_to want_to we_have had occurred happened " +
			// These name a sort of thing, and never tell two things apart.
			"value values number count amount times runner framework library tool tooling suite setting approach solution strategy logic handling mechanism proper " +
			"数量 次数 条数 个数 数 框架 工具 逻辑 机制 功能 方式 " +
			"的 了 呢 吧 啊 我 我们 咱们 你 它 把 将 被 都 就 才 而 且 并 会 要 请 这 那 这个 那个 这里 一个 一律 统一 全部 所有 必须 应该 应当 务必 始终 总是 永远 一直 " +
			"记住 记得 注意 决定 确定 规定 规矩 规则 约定 本项目 这个项目 目前 当前 来做 来 做 进行 里 中 时 导致 造成 根本 根因 只 仍然 还是 好的 给 让 " +
			"每次 一遍 先 一定 绝对 千万 固定 最终 最后 昨天 上周 最近 今天 再次 再 出现 发生 存在 本 该 其 得 需 一下 大家 正式 的话 继续 依然 保持 很 非常 太 比较",
		light: "size default defaults maximum max total manager unit code file files format time duration length provider platform period interval only first " +
			"project repository team update no_more_than not_exceed never_exceed up_to at_most " +
			"大小 默认 预设 最多 最大 库 格式 时间 时长 长度 代码 次 条 个 项目 仓库 团队 上 下 不超过 不得超过 不能超过 至多",
		preposition: "in for of when whenever while but then per via through under over about between across within during 对 向 但 但是 然后 按 按照 通过",
		and:         "and or 和 与 及 或 以及 或者",
		copula:      "is are was were be been stays remains set sets at as 是 为 设 设为 设置 设定 设成 定为 作为",
		from:        "from off_of out_of 从 由",
		to:          "to into onto over_to 到 至 成",
		with:        "with by on 在 以",
		use: "use uses used using chose choose chosen picked adopt adopted prefer prefers go_with going_with went_with stick_to stick_with " +
			"standardize_on standardized_on standardise_on settled_on opted_for decided_on stays_on stay_on staying_on staying_with stay_with sticking_with in_favor_of in_favour_of 用 使用 采用 选用 选择 选",
		places: "store stores stored keep keeps kept live lives host hosted deploy deploys deployed run runs write written go goes send sends sent indent indented " +
			"manage managed built handled powered served put puts " +
			"存放 存储 储存 保存 存 放 部署 托管 运行",
		change: "now instead from_now_on from_here_on going_forward moving_forward anymore any_more henceforth change_of_policy change_of_plan change_of_plans correction changed_my_mind changed_our_minds scratch_that on_second_thought new_rule new_plan as_of_today starting_today these_days 改主意 新规定 即日起 从今天开始 从今天起 从现在开始 现在 现 以后 今后 从现在起 从今以后 更正",
		back:   "back again reverted revert reverting rolled_back 回 重新 恢复 回退 回滚",
		move: "move moved moving switch switched switching migrate migrated migrating change changed changing raise raised raising increase increased " +
			"increasing bumping lower lowered lowering reduce reduced reducing decreased bump bumped upgrade upgraded downgraded renamed rename ported went updated " +
			"extended shortened doubled halved converted scaled adjusted shrunk shrank grew tighten tightened relax relaxed rewrote rewritten transitioned 改 换 更改 修改 变更 更换 迁移 迁 切换 切 调整 调高 调低 调大 调小 提高 提升 降低 降 升级 降级 " +
			"增加到 增至 扩大 缩小 上调 下调 调 转 转换为 重写 减少 缩短 延长 放宽 更新为 重命名 改名 搬",
		replace:   "replace replaces replaced replacing swap swapped supersedes 替换 取代 替代 代替",
		instead:   "instead_of rather_than in_place_of as_opposed_to 而不是 而非",
		drop:      "no_longer drop dropped dropping remove removes removed removing stop stopped abandoned ditched ditch retired away_from got_rid_of gone reversed deprecated uninstalled gave_up_on 不再 不要再 别再 弃用 废弃 放弃 停用 移除 去掉 删掉",
		not:       "not no off never dont doesnt didnt cannot cant wont isnt arent wasnt werent shouldnt mustnt hasnt havent without avoid forbidden nor neither 不 不要 不能 不可 不可以 不得 不准 不允许 禁止 严禁 别 勿 没 没有 未 无 无法 无需 避免",
		disable:   "disable disables disabled 关闭 禁用 关掉",
		formerly:  "previously formerly originally used_to 原来 原先 原本 以前 此前",
		because:   "because since so so_that which due_to to_avoid to_prevent to_keep to_match to_make to_save to_reduce in_order_to given_that otherwise 防止 方便 便于 因为 由于 原因 以便 以免 为了 否则 这样",
		therefore: "therefore thus hence 所以 因此",
		hedge: "maybe perhaps might could would consider considering whether suppose suggested suggests proposed proposes plan_to plans_to planning_to thinking_of thinking_about looked_at considered evaluating decided_against someday next_quarter next_year " +
			"wish hope what_if how_about what_about like_to upstream_project other_team other_teams another_team their_team " +
			"吗 想把 想从 想换 想改 怎么样 你觉得 好不好 隔壁 别的团队 其他团队 打算 建议 提议 计划把 计划将 讨论过 下个季度 也许 或许 可能 考虑 是否 要不要 假如",
		provided: "if in_case 如果 要是 一旦 万一 假设",
		once:     "this_time this_once just_for_now for_this_one for_this_pr for_this_commit for_this_task temporarily 这次 本次 这回 暂时",
		echo:     "told said reminder mentioned as_discussed once_again once_more one_more_time how_many_times 说过 说了多少遍 说了多少次 讲过 提醒 强调 重申 再说一次 再说一遍",
		will:     "will",
		also:     "also too additionally as_well alongside another 同时 另外 还 此外 也",
		allows:   "can may support supports supported accepts 可以 能 支持",
		did:      "add added adds adding implement implemented implements wrote feat chore fix fixed fixes done finished completed resolved created landed shipped introduced 已 已经 添加 加 加上 新增 增加 补 补上 补充 实现 修复 完成 解决",
		todo:     "todo to_do need_to needs_to still_need still_needs have_to later eventually next follow_up followup remaining pending yet deferred left 待办 还需要 还要 还得 之后 后续 下一步 稍后 尚未 还没 还没有 有待 回头",
		label:    "step phase stage option issue pr line item task part round plan milestone tier level 第 方案 阶段 步骤",
		// These words merely hold a cue's character.
		content: "fall_back falls_back fell_back falling_back write_back read_back go_live " +
			"用户 用例 用量 用途 调用 应用 作用 费用 通用 复用 引用 可用 占用 不同 不断 不足 未来 未知 区别 级别 类别 别名 识别 分别 特别 返回 回调 回复 回放 回收 " +
			"缓存 内存 库存 生成 成功 成本 集成 成员 数据 数组 数字 函数 参数 整数 小数 性能 下载 下游 下单 线下 版本 脚本 文本 本地 副本 优先 调试 调度 转账 转发 跳转 获得 行为 路由 自由 主从 加密 加载 加速 上传 上限 上线 上游 线上 中文 中间 中心 超时 定时 时区 时间戳 " +
			"转换 交换 换行 改动 选项 筛选 可选 设计 设备 对象 对账 会话 请求 需求 发现 并发 合并 并行 只读 开放 到期 来源 还原 切片",
	}
}

// synonyms lists words that say the same in a memory. The first stands for the rest.
const synonyms = "need require 需要,edit modify alter,limit cap restrict 限制 上限,large big,larger bigger,fast quick," +
	"faster quicker,start begin launch,database db 数据库 资料库,config configuration,folder directory dir,postgres postgresql," +
	"doc documentation,dependency deps,production prod 正式环境 生产环境 线上环境,environment env,javascript js,typescript ts,kubernetes k8s,allow permit," +
	"check verify validate 检查 校验,show display,match mirror,error 错误 报错,run execute 运行 执行 跑,call invoke," +
	"maximum max no_more_than not_exceed never_exceed up_to at_most 最多 最大 不超过 不得超过 不能超过 至多,default 默认 预设,time duration period 时间 时长," +
	"enable 开启 启用 打开,before prior 之前 前,log 日志,panic panicked,store storage keep save persist 存放 存储 储存 保存 存 放"

// units lists the spellings of units, in groups that measure the same thing.
const units = "ms millisecond milliseconds 毫秒,s sec secs second seconds 秒 秒钟,min mins minute minutes 分钟,h hr hour hours 小时,day days 天,week weeks 周,month months 个月,year years 年;" +
	"byte bytes 字节,kb kib,mb mib,gb gib,tb;percent"

// rivals lists tools of which a project uses one at a time for one purpose.
const rivals = "npm pnpm yarn bun,jest vitest mocha jasmine ava,pip poetry uv pipenv pdm,pytest unittest,webpack vite rollup parcel," +
	"maven gradle,tabs spaces,moment dayjs luxon,redux zustand mobx jotai,vuex pinia,cypress playwright selenium,mysql postgres postgresql mariadb"

// scopes lists words that confine a statement to one part of a project.
const scopes = "staging production prod dev development local locally sandbox preview ci mobile desktop ios android frontend backend admin legacy tests " +
	"there except unless 测试 开发环境 正式环境 生产环境 线上环境 线上 预发 本地 移动端 客户端 服务端 前端 后端 后台 小程序 那边 除了"

// entry is what the lexicon knows of a word or phrase.
type entry struct {
	cue cue
	// meaning is the word to read in its place.
	meaning string
	// dimension is the same for units of one thing, and family for rival tools. Both count from 1.
	dimension, family uint8
	scope             bool
	// opens is set when a longer phrase starts with this one.
	opens bool
}

// dictionary is the lexicon in the form that the tokenizer asks.
type dictionary struct {
	entries map[string]entry
	// meanings leads from a synonym's stem to that of its group's first word.
	meanings map[term]term
}

var lexicon = sync.OnceValue(func() dictionary {
	entries, meanings := make(map[string]entry, 1024), map[term]term{}
	edit := func(phrases string, set func(e *entry, first string)) {
		first, _, _ := strings.Cut(phrases, " ")
		for phrase := range strings.FieldsSeq(phrases) {
			e := entries[phrase]
			set(&e, first)
			entries[phrase] = e
			if word, _, longer := strings.Cut(phrase, "_"); longer {
				e = entries[word]
				e.opens = true
				entries[word] = e
			}
		}
	}
	for c, phrases := range cuePhrases() {
		edit(phrases, func(e *entry, _ string) { e.cue = cue(c) })
	}
	for group := range strings.SplitSeq(synonyms, ",") {
		words := strings.Fields(group)
		for _, word := range words {
			if strings.ContainsFunc(word, isHan) || strings.Contains(word, "_") {
				edit(word, func(e *entry, _ string) { e.meaning = words[0] })
			} else {
				meanings[stemOf(word)] = stemOf(words[0])
			}
		}
	}
	for i, dimension := range strings.Split(units, ";") {
		for group := range strings.SplitSeq(dimension, ",") {
			edit(group, func(e *entry, first string) { e.meaning, e.dimension = first, uint8(i+1) })
		}
	}
	for i, group := range strings.Split(rivals, ",") {
		edit(group, func(e *entry, _ string) { e.family = uint8(i + 1) })
	}
	edit(scopes, func(e *entry, _ string) { e.scope = true })
	return dictionary{entries, meanings}
})
