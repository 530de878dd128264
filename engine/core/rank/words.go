package rank

// openWorkPhrases ask for the open to-dos. A longer phrase stands before its own beginning.
const openWorkPhrases = "still open|still to do|still pending|left to do|left to be done|remains to be done|" +
	"needs to be done|needs doing|not done yet|open to-dos|open todos|open tasks|open items|open work|" +
	"remaining work|unfinished work|what is left|what's left|what’s left|what remains|" +
	"没做完|没做|没完成|未完成|待办事项|待办|沒做完|沒做|沒完成|待辦事項|待辦"

// whyPhrases ask for a reason, and reasonPhrases give one.
const (
	whyPhrases    = "why|reason|what caused|为什么|為什麼|为何|為何|为啥|原因"
	reasonPhrases = "ecause| so |since|therwise|to avoid|to prevent|cause|due to|因为|因為|所以|导致|導致|否则|否則|避免|由于|由於"
)

// fillerWords frame a question more often than they name its topic.
const fillerWords = `way thing things happen happens use get make made do done go like kind type sort mean know want need
	tell say mention talk discuss think still really actually exactly currently now ever instead rather even only always
	anymore longer without many often one two reason come take please let able work
	don't doesn't didn't isn't aren't wasn't weren't won't can't couldn't shouldn't wouldn't haven't hasn't
	现在 目前 时候 需要 进行 使用 没有 为啥 原因 情况 方式 讨论 发生 不是 会 要 在 有 和 做 用 不`

// synonyms has, on each line, words that people use for one another when they
// talk about software. Each Chinese word has two characters, so it is one term.
const synonyms = `remove delete drop 删除 移除 去掉
add introduce 添加 增加 新增
create generate produce 创建 生成
choose pick select decide adopt 选择 决定 采用
change switch modify 修改 更改 改成
replace supersede swap 替换 取代
fail error break crash 失败 错误 报错 崩溃
bug problem issue 问题
fix solve resolve repair 修复 解决
store save persist 存储 保存
keep retain preserve 保留
skip ignore exclude omit 跳过 忽略 排除
show display render print 显示 展示
check verify validate 检查 验证 校验
detect recognize identify discover 检测 识别
limit cap maximum max bound 限制 上限
minimum min
start begin launch startup 启动 开始
stop halt abort terminate kill 停止 终止
finish complete end 完成 结束
run execute invoke 运行 执行
fast quick speed performance 性能 速度
slow latency performance
large big huge size 大小
small tiny
parallel concurrent simultaneous 并发 并行
hang stall stuck block deadlock freeze 卡住
folder directory dir 目录
repository repo 仓库
configuration config setting 配置 设置
option flag parameter argument 参数 选项
environment env 环境
database db
authentication auth login 认证 登录
credential secret password 密码 密钥
documentation docs readme 文档
dependency deps library package 依赖
application app 应用
initialize init setup 初始
duplicate deduplicate dedupe dedup twice 重复 去重
reject refuse deny forbid 拒绝 禁止
allow permit accept 允许
prevent avoid guard protect 避免 防止
missing absent lack 缺少 缺失
empty blank
old stale outdated legacy 过期
wrong incorrect invalid
update upgrade bump refresh 更新 升级
release publish deploy 发布 部署
fetch download retrieve pull 获取 下载
send post upload 发送 上传
separate split 拆分 分开
merge combine consolidate 合并
sort order 排序 顺序
count number
calculate compute 计算
convert transform 转换
clean cleanup prune purge 清理
revert undo rollback restore 回滚 恢复
require mandatory 必须
temporary temp tmp 临时
automatic auto 自动
synchronize sync 同步
name call 名字 名称 命名
locate location live place 位置
test spec 测试
warn warning alert 警告
picture image photo pic 图片
buy purchase
child kid
recommend suggest advice 建议 推荐
cache 缓存
path 路径
file 文件
session conversation chat 会话 对话
project 项目
command cli 命令
commit 提交
branch 分支
version 版本
default 默认
log 日志
timeout 超时
retry 重试
request 请求
response reply 响应
user 用户
permission 权限
install 安装
build compile 构建 编译
link symlink 链接
search query 搜索 查询
index 索引
memory 内存
queue 队列
interface api 接口
script 脚本
hook 钩子
regex regexp 正则
rename 改名
model 模型
backup 备份
migrate 迁移
disable suppress silence off 禁用 关闭
enable activate 启用 开启
hide hidden invisible 隐藏
batch chunk group 批量
record track capture log 记录
read parse load 读取 解析
write emit output 写入 输出
share reuse common 共享 复用
unique distinct 唯一
rule convention policy guideline 规则 规范
fallback default 回退
single one 单个
multiple several 多个
previous earlier prior 之前
latest newest recent 最新
ask prompt confirm 确认 提示
notify notice notification message 通知 消息
include contain 包含
inject insert append prepend 插入
overwrite override clobber 覆盖
move relocate 移动
copy clone duplicate 复制
match compare equal 匹配 比较
trigger fire 触发
wait delay sleep 等待 延迟
cancel interrupt abort 取消
expose export public 导出
private internal 私有
secure security vulnerability attack 安全
flaky intermittent random
mock fake stub
tool utility 工具
page screen view 页面
click press 点击
field property attribute 字段
function method helper 函数 方法
constant const 常量
id identifier 标识
time 时间
timestamp date 日期
hash sha checksum digest 哈希
truncate trim cut strip 截断
format layout structure 格式 结构
ci workflow pipeline
pr mr
dev development 开发
prod production 生产
local 本地
remote origin upstream 远程
server backend 服务 后端
frontend ui 前端 界面
compatible compatibility compat backward 兼容
support 支持
extension plugin 扩展 插件
lock mutex
zero 0
two 2
three 3
five 5
ten 10`

// routineWords steer a conversation from one step to the next, and name no topic.
const routineWords = `ok okay yes yeah yep sure thanks thank good great nice fine cool right ahead continue proceed try next
	run test commit push pr merge branch main review check look see fix change update add create implement start finish
	code file issue error problem bug fail new first last plan step task comment address help show give find keep put
	maybe seem sound bit back well help idea question option follow following current case part everything
	好 好的 继续 提交 运行 测试 修改 代码 文件 问题 帮 请 谢谢 看看 检查 修复 添加 更新`

// A prompt is a question if it starts with one of questionOpenings or holds one of chineseQuestionWords.
const (
	questionOpenings     = "why how what where which when who does do did is are was were should can will has have"
	chineseQuestionWords = "什么|什麼|怎么|怎麼|如何|哪|为何|為何|是否|吗|嗎|多少|多久"
)

// pointingPhrases show that a prompt gives an order, runs to several sentences, or leans on what came before.
const pointingPhrases = " can you | will you | can we | should we | how about | what about | do a | do the | do it |" +
	" this is | is this | does this | do this | handle this | also | again | already | the other | here | above | below |? |. |？|。|" +
	"帮我|幫我|请你|請你|上面|刚才|剛才"
