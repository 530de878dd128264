package text

import "sort"

// traditional lists, in code point order, the Traditional characters that are
// common in talk about software. simplified has the Simplified form of each at
// the same place. The libraries for this load a megabyte of phrases first.
const (
	traditional = "並亂佇佈佔併來係個們側偵備傳僅價儀儘優儲內兩冊冪凍別刪則剛創劃劑動務勝勢匯區協卻參叢員問啟喚單嗎嘗嚴" +
		"國圍園圓圖團執報場塊墊壓壘壞夠夾學實審寫寬寶將專尋對導層屬師帳帶幀幣幫幾庫廠廢廣張強彈彙後徑從復徵徹" +
		"惡愛態慣慮憑憶應懶懸戲戶拋捨掃掛採換損擁擇擊擋擔據擠擬擴擷擾攔攝敗敘數斷於時暫曆書會東條棄棧業極構樂" +
		"標樣樹橋機橫檔檢欄權歡歲歷歸殘殭殺殼氣決沒況洩淨淺減測準溝溫滾滿漢漸潔潛潰濾瀏灣為無煩熱爭牆狀獎獨獲" +
		"獻現瑣環產畢畫異當疊癒發盡監盤眾確碼礎礙礦稅種稱積穩穫窮競筆節範築篩簡簽籤糾紀約紅紋納純紙級細終組結" +
		"絕絡給統絲綁經綜綠維網綴緊緒線緣編緩練縮縱總績織繞繪繫繼續義習聯聲職聽脫腦腳膽臟臨臺與興舉舊華萊萬葉" +
		"蓋藍藝藥蘋處虛號蟲術衝裏補裝裡製複見規視親覺覽觀觸訂計訊討訓記訪設許訴診註評詞詢試詮話該詳誌認誘語誤" +
		"說誰課調談請論講謝證識譜譯議護讀變讓貝負財貢貨責貴買費貼資賠賣賦質賬賴購賽趨蹤躍車軌軟軸較載輔輕輛輪" +
		"輯輸轉辦迴這連週進遊運過達違遞遠適遲遷選遺還邊邏郵鄰醫釋針鈕鉤銀銷鋪錄錢錨錯鍵鎖鏈鏡鐘鐵鑑鑰長門閃閉" +
		"開閒間閘閱閾關陣陰陸陽隊階際隨險隱隸隻雖雙雜離難雲電靈靜響頁頂項順須預頓領頭頸頻顆題額顏願類顧顯風飛" +
		"飾餘館饋馬駐驅驗驟髒體鬆麼黃點齊齡"
	simplified = "并乱伫布占并来系个们侧侦备传仅价仪尽优储内两册幂冻别删则刚创划剂动务胜势汇区协却参丛员问启唤单吗尝严" +
		"国围园圆图团执报场块垫压垒坏够夹学实审写宽宝将专寻对导层属师帐带帧币帮几库厂废广张强弹汇后径从复征彻" +
		"恶爱态惯虑凭忆应懒悬戏户抛舍扫挂采换损拥择击挡担据挤拟扩撷扰拦摄败叙数断于时暂历书会东条弃栈业极构乐" +
		"标样树桥机横档检栏权欢岁历归残僵杀壳气决没况泄净浅减测准沟温滚满汉渐洁潜溃滤浏湾为无烦热争墙状奖独获" +
		"献现琐环产毕画异当叠愈发尽监盘众确码础碍矿税种称积稳获穷竞笔节范筑筛简签签纠纪约红纹纳纯纸级细终组结" +
		"绝络给统丝绑经综绿维网缀紧绪线缘编缓练缩纵总绩织绕绘系继续义习联声职听脱脑脚胆脏临台与兴举旧华莱万叶" +
		"盖蓝艺药苹处虚号虫术冲里补装里制复见规视亲觉览观触订计讯讨训记访设许诉诊注评词询试诠话该详志认诱语误" +
		"说谁课调谈请论讲谢证识谱译议护读变让贝负财贡货责贵买费贴资赔卖赋质账赖购赛趋踪跃车轨软轴较载辅轻辆轮" +
		"辑输转办回这连周进游运过达违递远适迟迁选遗还边逻邮邻医释针钮钩银销铺录钱锚错键锁链镜钟铁鉴钥长门闪闭" +
		"开闲间闸阅阈关阵阴陆阳队阶际随险隐隶只虽双杂离难云电灵静响页顶项顺须预顿领头颈频颗题额颜愿类顾显风飞" +
		"饰余馆馈马驻驱验骤脏体松么黄点齐龄"
)

// simplify returns the Simplified form of one character, or the character itself.
func simplify(character string) string {
	const size = len("中")
	i := size * sort.Search(len(traditional)/size, func(i int) bool { return traditional[i*size:(i+1)*size] >= character })
	if i < len(traditional) && traditional[i:i+size] == character {
		return simplified[i : i+size]
	}
	return character
}
