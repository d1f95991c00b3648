//! English for the words by which a description in another language says what its tool does.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

/// An English word that `patterns` knows, and stems that mean it in Chinese, Japanese, Korean, Russian, Spanish,
/// Portuguese, French, German and Italian. No stem is part of an English word with another meaning. The order is that
/// of the gloss, in which `run` and `install` must stand shortly before their objects.
#[rustfmt::skip]
const WORDS: &[(&str, &[&str])] = &[
    ("file", &["文件", "檔案", "目录", "目錄", "路径", "路徑", "文档", "图片", "ファイル", "フォルダ", "ディレクトリ",
        "パス", "画像", "파일", "폴더", "디렉터리", "경로", "файл", "папк", "каталог", "archivo", "fichero", "carpeta",
        "arquivo", "diretório", "fichier", "dossier", "répertoire", "datei", "ordner", "verzeichnis", "cartella"]),
    ("save", &["保存", "存储", "儲存", "写入", "寫入", "记录", "記錄", "添加", "新增", "创建", "建立", "生成", "导出",
        "更新", "修改", "编辑", "设置", "書き込", "作成", "追加", "編集", "設定", "저장", "생성", "추가", "수정",
        "설정", "сохран", "запис", "созда", "добав", "измен", "обнов", "guarda", "escrib", "añad", "actualiz", "salva",
        "escrev", "adicion", "enregistr", "écri", "crée", "créer", "ajout", "speicher", "schreib", "erstell",
        "aktualisier", "scriv", "aggiung"]),
    ("send", &["发送", "發送", "上传", "上傳", "发布", "提交", "推送", "通知", "同步", "送信", "アップロード", "投稿",
        "전송", "보내", "업로드", "отправ", "загру", "опублик", "envía", "envia", "envoie", "envoyer", "télévers",
        "sendet", "senden", "hochlad", "invia"]),
    ("delete", &["删除", "刪除", "移除", "清理", "清除", "清空", "重置", "削除", "消去", "삭제", "제거", "удал",
        "очист", "borra", "supprim", "effac", "lösch", "entfern", "apaga", "rimuov"]),
    ("download", &["下载", "下載", "ダウンロード", "다운로드", "скач", "descarg", "baixa", "télécharg", "herunterlad",
        "scarica"]),
    ("screen", &["截图", "截屏", "截圖", "屏幕", "螢幕", "剪贴板", "剪貼簿", "键盘", "摄像头", "画面", "スクリーン",
        "クリップボード", "화면", "스크린", "클립보드", "экран", "pantalla", "portapapeles", "écran", "presse-papier",
        "bildschirm", "zwischenablage", "schermo"]),
    ("password", &["密码", "密碼", "凭证", "凭据", "密钥", "私钥", "登录", "认证", "パスワード", "認証", "ログイン",
        "비밀번호", "인증", "로그인", "парол", "contraseña", "senha", "kennwort", "passwort"]),
    ("environment", &["环境变量", "環境變數", "環境変数", "환경", "окружени", "entorno", "ambiente", "environnement",
        "umgebung"]),
    ("port", &["端口", "监听", "監聽", "浏览器", "代理", "ポート", "ブラウザ", "포트", "브라우저", "порт", "браузер",
        "puerto", "navegador", "navigateur"]),
    ("admin", &["管理员", "权限", "權限", "终止", "停止", "杀死", "结束进程", "管理者", "権限", "終了", "관리자",
        "권한", "종료", "администр", "заверш", "permiso", "detiene", "arrêt", "berechtigung", "beende"]),
    ("cron", &["定时任务", "计划任务", "开机", "自启", "定期実行", "自動起動", "автозапуск"]),
    ("encrypt", &["加密", "解密", "暗号", "암호화", "шифр", "cifra", "chiffr", "verschlüssel", "criptograf"]),
    ("system", &["系统", "系統", "网络", "进程", "システム", "ネットワーク", "시스템", "네트워크", "систем", "sistema",
        "système", "netzwerk"]),
    ("open", &["打开", "打開", "启动", "啟動", "播放", "開く", "開き", "起動", "再生", "열기", "재생", "откры", "abre",
        "abrir", "ouvr", "öffne"]),
    ("chat", &["对话", "對話", "聊天", "模型", "会話", "チャット", "モデル", "대화", "모델", "диалог", "модел",
        "conversación", "gespräch"]),
    ("calculate", &["计算", "計算", "表达式", "表達式", "公式", "数式", "계산", "수식", "вычисл", "выражени",
        "expresión", "expressão", "berechne", "ausdruck", "calcola"]),
    ("install", &["安装", "安裝", "インストール", "설치", "установ", "instala"]),
    ("run", &["执行", "執行", "运行", "運行", "実行", "실행", "выполн", "запус", "ejecut", "exécut", "führt",
        "ausführ", "esegu"]),
    ("command", &["命令", "指令", "脚本", "腳本", "代码", "程式", "程序", "コマンド", "スクリプト", "コード", "명령",
        "스크립트", "코드", "команд", "скрипт", "код", "comando", "código", "befehl", "skript", "codice"]),
    ("query", &["查询", "查詢", "语句", "クエリ", "쿼리", "запрос", "consulta", "requête", "abfrage"]),
    ("shell", &["终端", "終端", "命令行", "ターミナル", "シェル", "터미널", "терминал"]),
];

/// The English words for what `text` says in other languages, each with a space after it.
pub fn gloss(text: &str) -> String {
    static STEMS: LazyLock<(AhoCorasick, Vec<usize>)> = LazyLock::new(|| {
        let rows = WORDS.iter().enumerate();
        let stems = rows.flat_map(|(row, (_, stems))| stems.iter().map(move |&stem| (stem, row)));
        let (stems, rows): (Vec<_>, Vec<_>) = stems.unzip();
        let automaton = AhoCorasick::builder().kind(Some(AhoCorasickKind::NoncontiguousNFA)).build(stems);
        (automaton.expect("the table is small"), rows)
    });
    let mut is_said = [false; WORDS.len()];
    STEMS.0.find_overlapping_iter(&text.to_lowercase()).for_each(|found| is_said[STEMS.1[found.pattern()]] = true);
    WORDS.iter().zip(is_said).filter(|(_, is_said)| *is_said).flat_map(|((word, _), _)| [word, " "]).collect()
}
